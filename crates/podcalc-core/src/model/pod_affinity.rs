//! What a pod says about its neighbours: affinity, anti-affinity and topology spread.

use podcalc_yaml::Span;

use super::field::Field;
use super::{LabelSelector, Labels, Name, Operator};

#[derive(Clone, Debug, Default)]
pub struct PodAffinity {
    pub required: Vec<PodAffinityTerm>,
    /// Each with its weight.
    pub preferred: Vec<(i64, PodAffinityTerm)>,
}

#[derive(Clone, Debug)]
pub struct PodAffinityTerm {
    /// Without one, the term matches no pod.
    pub selector: Option<LabelSelector>,
    /// Apart from the selector, because some releases drop it.
    pub label_keys: LabelSelector,
    pub namespaces: Vec<Name>,
    pub namespace_selector: Option<LabelSelector>,
    pub topology_key: Name,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct SpreadConstraint {
    pub max_skew: i64,
    pub topology_key: Name,
    /// `whenUnsatisfiable` is `DoNotSchedule`.
    pub is_hard: bool,
    pub selector: Option<LabelSelector>,
    pub min_domains: usize,
    pub honors_node_affinity: bool,
    pub honors_taints: bool,
    pub span: Span,
}

impl PodAffinity {
    pub fn terms(&self) -> impl Iterator<Item = &PodAffinityTerm> {
        self.required.iter().chain(self.preferred.iter().map(|(_, term)| term))
    }

    pub(super) fn read(field: Field<'_>, labels: &Labels) -> Self {
        let weighted = |item: Field<'_>| {
            (
                item.get("weight").integer().unwrap_or(0).into(),
                PodAffinityTerm::read(item.get("podAffinityTerm"), labels),
            )
        };
        Self {
            required: field
                .get("requiredDuringSchedulingIgnoredDuringExecution")
                .items()
                .map(|term| PodAffinityTerm::read(term, labels))
                .collect(),
            preferred: field.get("preferredDuringSchedulingIgnoredDuringExecution").items().map(weighted).collect(),
        }
    }
}

/// What `matchLabelKeys` and `mismatchLabelKeys` add to a selector.
fn label_keys(field: Field<'_>, labels: &Labels) -> LabelSelector {
    let mut selector = LabelSelector(Vec::new());
    selector.narrow(field.get("matchLabelKeys"), Operator::In, labels);
    selector.narrow(field.get("mismatchLabelKeys"), Operator::NotIn, labels);
    selector
}

impl PodAffinityTerm {
    fn read(field: Field<'_>, labels: &Labels) -> Self {
        Self {
            selector: LabelSelector::read(field.get("labelSelector")),
            label_keys: label_keys(field, labels),
            namespaces: field.get("namespaces").names(),
            namespace_selector: LabelSelector::read(field.get("namespaceSelector")),
            topology_key: field.get("topologyKey").name().unwrap_or_default(),
            span: field.key_span,
        }
    }
}

impl SpreadConstraint {
    pub(super) fn read(field: Field<'_>, labels: &Labels) -> Self {
        let honors = |key, default| field.get(key).choice(&[("Honor", true), ("Ignore", false)]).unwrap_or(default);
        Self {
            max_skew: field.get("maxSkew").count().unwrap_or(1).into(),
            topology_key: field.get("topologyKey").name().unwrap_or_default(),
            is_hard: field
                .get("whenUnsatisfiable")
                .choice(&[("DoNotSchedule", true), ("ScheduleAnyway", false)])
                .unwrap_or(true),
            selector: LabelSelector::read(field.get("labelSelector"))
                .map(|selector| LabelSelector([selector.0, label_keys(field, labels).0].concat())),
            min_domains: field.get("minDomains").count().unwrap_or(1) as usize,
            honors_node_affinity: honors("nodeAffinityPolicy", true),
            honors_taints: honors("nodeTaintsPolicy", false),
            span: field.key_span,
        }
    }
}
