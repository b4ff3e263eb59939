//! A change to a pod's manifest, made in the model to try it and in the text to keep it.

use std::sync::Arc;

use podcalc_yaml::{InsertionPoint, SourceMap, Step, Yaml, entry_beside};

use super::Facts;
use super::shrink::Cut;
use crate::admission::{DefaultedPod, Pod};
use crate::model::{PodSpec, Taint, Toleration};
use crate::review::Fix;
use crate::scheduler::Relaxation;

#[derive(Clone, Debug, Default)]
pub struct PodChange {
    pub cuts: Vec<Cut>,
    pub relaxations: Vec<Relaxation>,
}

impl PodChange {
    /// The changed pod as the API server would store it. `None` if it would refuse the pod.
    pub(super) fn admit(&self, facts: &Facts, pod: &Pod) -> Option<Pod> {
        let mut spec = pod.written_spec().clone();
        for cut in &self.cuts {
            cut.apply(&mut spec);
        }
        let mut workload = pod.workload_with(spec);
        for relaxation in &self.relaxations {
            relax(&mut workload.spec, relaxation);
        }
        let defaulted = DefaultedPod::new(&Arc::new(workload), &facts.admission.policies, &facts.features);
        let changed = Pod::new(Arc::new(defaulted), pod.count, &facts.inventory);
        changed.is_valid.then_some(changed)
    }

    /// `spec` is the manifest's own. `None` if the text is not one that podcalc can edit.
    pub(super) fn fix(&self, spec: &PodSpec, map: &SourceMap) -> Option<Fix> {
        let mut steps = Vec::new();
        let mut tolerations = Vec::new();
        for relaxation in &self.relaxations {
            match relaxation {
                Relaxation::Tolerate(taint) => tolerations.push(toleration_yaml(taint)),
                Relaxation::Select { from, to, .. } => {
                    steps.push(Step::ReplaceText { span: from.span, old: from.value.to_string(), new: to.to_string() });
                }
                Relaxation::RaiseMaxSkew { constraint, to } => {
                    let max_skew = entry_beside(map, *constraint, "maxSkew")?;
                    steps.push(Step::Replace(max_skew.value, Yaml::Number(*to as u64)));
                }
            }
        }
        if !tolerations.is_empty() {
            steps.push(add_tolerations(spec.site?, tolerations, map)?);
        }
        Fix::let_in(spec, &self.cuts, steps).filter(|fix| fix.applies(map))
    }
}

fn relax(spec: &mut PodSpec, relaxation: &Relaxation) {
    let placement = Arc::make_mut(&mut spec.placement);
    match relaxation {
        Relaxation::Tolerate(Taint { key, value, effect, .. }) => {
            let value = if value.is_empty() { None } else { Some(value.clone()) };
            spec.tolerations.push(Toleration { key: key.clone(), value, effect: Some(*effect), is_temporary: false });
        }
        Relaxation::Select { key, from, to } => {
            placement.node_selector.get_or_insert(key, || from.clone()).value = to.clone();
        }
        Relaxation::RaiseMaxSkew { constraint, to } => {
            for spread in placement.spread.iter_mut().filter(|spread| spread.span == *constraint) {
                spread.max_skew = *to;
            }
        }
    }
}

fn toleration_yaml(Taint { key, value, effect, .. }: &Taint) -> Yaml {
    let matched = if value.is_empty() { ("operator", Yaml::text("Exists")) } else { ("value", Yaml::text(value)) };
    Yaml::map([("key", Yaml::text(key)), matched, ("effect", Yaml::text(format!("{effect:?}")))])
}

fn add_tolerations(in_spec: InsertionPoint, tolerations: Vec<Yaml>, map: &SourceMap) -> Option<Step> {
    let (InsertionPoint::After { first, .. } | InsertionPoint::Before { first }) = in_spec else { return None };
    Some(match entry_beside(map, first, "tolerations") {
        Some(list) => Step::Prepend { key: list.key, items: tolerations },
        None => Step::Insert(in_spec, vec![("tolerations".into(), Yaml::List(tolerations))]),
    })
}
