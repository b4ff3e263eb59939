//! The immutable fields of a StatefulSet or a Job that podcalc reads only to see whether a manifest changes them.

use super::field::Field;
use super::revision::hash_of_template;
use super::{Labels, Name, WorkloadKind};

#[derive(Clone, Debug, Default)]
pub struct FixedFields {
    pub service_name: Option<Name>,
    /// For each of the `volumeClaimTemplates`.
    pub claim_labels: Vec<Labels>,
    /// `None` for an Indexed Job, which may change it.
    pub completions: Option<u32>,
    pub job_template_hash: u64,
}

impl FixedFields {
    pub(super) fn read(object: Field<'_>, kind: WorkloadKind) -> Option<Box<Self>> {
        let spec = object.get("spec");
        let fields = match kind {
            WorkloadKind::StatefulSet => Self {
                service_name: spec.get("serviceName").name(),
                claim_labels: spec.get("volumeClaimTemplates").items().map(read_labels).collect(),
                ..Self::default()
            },
            WorkloadKind::Job if !is_hook(object) => {
                let is_indexed = spec.get("completionMode").non_empty_text().is_some_and(|mode| mode != "NonIndexed");
                Self {
                    completions: spec.get("completions").count().filter(|_| !is_indexed),
                    job_template_hash: hash_of_template(spec),
                    ..Self::default()
                }
            }
            _ => return None,
        };
        Some(Box::new(fields))
    }
}

/// Helm and Argo CD delete a hook's Job before they make the next.
fn is_hook(job: Field<'_>) -> bool {
    ["helm.sh/hook", "argocd.argoproj.io/hook"].iter().any(|key| job.peek_at("metadata.annotations").peek(key).is_set())
}

fn read_labels(claim: Field<'_>) -> Labels {
    claim.at("metadata.labels").string_map()
}
