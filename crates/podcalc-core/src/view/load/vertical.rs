//! What a VPA's recommendation makes of the pod.

use super::{Offer, Section, change};
use crate::analysis::Analysis;
use crate::ids::WorkloadId;
use crate::model::Side;
use crate::quantity::{noun, say};
use crate::simulate::vertical::vertical;
use crate::source::quoted;

impl Analysis {
    pub(super) fn vertical_section(&self, workload: WorkloadId) -> Option<Section> {
        let pod = &self.pods()[workload];
        let found = vertical(self.scheduler(), &self.admission.policies, pod)?;
        let title = format!("VPA of {}", quoted(&pod.workload.name()));
        let Some(after) = &found.pod else {
            let offers = vec![Offer::Command("kubectl get vpa -o yaml".into())];
            return Some(Section {
                offers,
                ..Section::new(title, "It has no recommendation for these containers. Paste it with its `status`.")
            });
        };
        let (verdict, tone) = self.verdict_on(workload, after);
        let mut section =
            Section { tone, ..Section::new(title, format!("The recommendation makes this pod. {verdict}")) };
        let mut rows = found.applied.iter().map(|each| {
            let container = &pod.spec.containers[each.container];
            let before = |side| container.resources.side(side).get(each.resource).map(|amount| amount.quantity);
            vec![
                format!("{} {}", container.name, noun(each.resource)),
                say(each.resource, each.target),
                change(each.resource, [before(Side::Requests), Some(each.request)]),
                change(each.resource, [before(Side::Limits), each.limit]),
            ]
        });
        section.tabulate(&["Container", "Recommended", "Request", "Limit"], &mut rows);
        for each in &found.applied {
            let name = quoted(&pod.spec.containers[each.container].name);
            let note =
                |(cap, span)| self.phrase([span], format!("The {} of {name} is bound by {cap}.", noun(each.resource)));
            section.notes.extend(each.capped_by.map(note));
        }
        let mode = &found.autoscaler.update_mode;
        let effect = match &*mode.value {
            "Off" => "it only recommends, and changes no pod",
            "Initial" => "only new pods get these amounts",
            "InPlace" | "InPlaceOrRecreate" => "it resizes running pods where it can",
            _ => "it evicts pods to give them these amounts",
        };
        section.notes.push(self.phrase([mode.span], format!("In mode {}, {effect}.", quoted(&mode.value))));
        Some(section)
    }
}
