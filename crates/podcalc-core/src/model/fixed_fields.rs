//! The immutable fields of a StatefulSet or a Job that podcalc reads only to see whether a manifest changes them.

use super::field::Field;
use super::revision::hash_of_field;
use super::{Labels, Name, WorkloadKind};

#[derive(Clone, Debug, Default)]
pub struct FixedFields {
    pub service_name: Option<Name>,
    /// For each of the `volumeClaimTemplates`.
    pub claim_labels: Vec<Labels>,
    /// `None` for an Indexed Job, which may change it.
    pub completions: Option<u32>,
    /// Without its labels, to which the API server adds.
    pub job_template_hashes: [u64; 2],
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
            WorkloadKind::Job if !is_recreated(object) => {
                let is_indexed = spec.get("completionMode").non_empty_text().is_some_and(|mode| mode != "NonIndexed");
                Self {
                    completions: spec.get("completions").count().filter(|_| !is_indexed),
                    job_template_hashes: ["template.spec", "template.metadata.annotations"]
                        .map(|path| hash_of_field(spec.peek_at(path))),
                    ..Self::default()
                }
            }
            _ => return None,
        };
        Some(Box::new(fields))
    }
}

/// Its annotations have Helm, Argo CD or Flux delete the Job before they make the next.
fn is_recreated(job: Field<'_>) -> bool {
    let annotations = job.peek_at("metadata.annotations");
    let says =
        |key, words: &str| annotations.peek(key).text().is_some_and(|text| text.to_ascii_lowercase().contains(words));
    annotations.peek("helm.sh/hook").is_set()
        || annotations.peek("argocd.argoproj.io/hook").is_set()
        || says("argocd.argoproj.io/sync-options", "force=true")
        || says("kustomize.toolkit.fluxcd.io/force", "enabled")
}

fn read_labels(claim: Field<'_>) -> Labels {
    claim.at("metadata.labels").string_map()
}
