//! What a VPA's recommendation makes of the pod.

use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::model::Side;
use podcalc_core::stages::quantity::{noun, say};
use podcalc_core::stages::simulate::vertical::vertical;
use podcalc_yaml::{code, markup, quoted};

use super::{Offer, Section, change};
use crate::Context;

impl Context<'_> {
    pub(super) fn vertical_section(&self, workload: WorkloadId) -> Option<Section> {
        let pod = &self.pods()[workload];
        let found = vertical(self.scheduler(), &self.admission.policies, pod)?;
        let title = markup!["VPA of ", quoted(&pod.workload.name())];
        let Some(after) = &found.pod else {
            let offers = vec![Offer::Command("kubectl get vpa -o yaml".into())];
            return Some(Section {
                offers,
                ..Section::new(
                    title,
                    markup!["It has no recommendation for these containers. Paste it with its ", code("status"), "."],
                )
            });
        };
        let (verdict, tone) = self.verdict_on(workload, after);
        let mut section =
            Section { tone, ..Section::new(title, markup!["The recommendation makes this pod. ", verdict]) };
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
            let note = |(cap, span)| {
                self.phrase([span], markup!["The ", noun(each.resource), " of ", name, " is bound by ", cap, "."])
            };
            section.notes.extend(each.capped_by.map(note));
        }
        let mode = &found.autoscaler.update_mode;
        let effect = match &*mode.value {
            "Off" => "it only recommends, and changes no pod",
            "Initial" => "only new pods get these amounts",
            "InPlace" | "InPlaceOrRecreate" => "it resizes running pods where it can",
            _ => "it evicts pods to give them these amounts",
        };
        section.notes.push(self.phrase([mode.span], markup!["In mode ", quoted(&mode.value), ", ", effect, "."]));
        Some(section)
    }
}
