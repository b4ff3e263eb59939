//! The cgroups around one pod, each with its share of its parent's CPU time.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::cgroup::Host;
use podcalc_core::stages::simulate::weights::{WeightedCgroup, WeightedKind};
use podcalc_yaml::count;

use crate::bar::{clamped, percent};
use crate::origins::name_in_view;
use crate::{Bar, Context, Paint, Phrase, Picture, Section};

const LEAD: &str = "When all cgroups are busy, each gets this share of its parent's CPU time, up to its CPU limit.";

/// `others` are the node's other pods, each with its number of copies.
pub(crate) fn shares_section(context: Context<'_>, host: &Host<'_>, pod: &Pod, others: &[(&Pod, u64)]) -> Section {
    let mut section = Section { title: "CPU shares".into(), lead: LEAD.into(), ..Section::default() };
    section.picture = Some(Picture::Boxes);
    let boxes = Boxes { context, pod, weight_name: weight_name(host.is_v2()) };
    boxes.push(&WeightedCgroup::tree(host, pod, others), 0, &mut section.bars);
    if host.node.is_none() {
        section.notes.push("Paste a Node to see how its CPU is divided between the pods and the system.".into());
    }
    section
}

pub(crate) fn weight_name(is_v2: bool) -> &'static str {
    if is_v2 { "weight" } else { "shares" }
}

struct Boxes<'a> {
    context: Context<'a>,
    pod: &'a Pod,
    weight_name: &'static str,
}

impl Boxes<'_> {
    fn push(&self, cgroups: &[WeightedCgroup], depth: u8, bars: &mut Vec<Bar>) {
        for cgroup in cgroups {
            let (label, paint) = self.label(&cgroup.kind);
            let parts = vec![(paint, clamped(cgroup.share.unwrap_or(0.0)))];
            bars.push(Bar { label, depth, parts, marks: Vec::new(), caption: self.caption(cgroup) });
            self.push(&cgroup.children, depth + 1, bars);
        }
    }

    fn label(&self, kind: &WeightedKind) -> (Phrase, Paint) {
        match kind {
            WeightedKind::System(name) => (name.as_str().into(), Paint::Plain),
            WeightedKind::Kubepods => ("kubepods".into(), Paint::Plain),
            WeightedKind::Tier(name) => ((*name).into(), Paint::Plain),
            WeightedKind::EmptyTier(name) => ((*name).into(), Paint::Free),
            WeightedKind::OtherPods(pods) => (count(*pods, "other pod").into(), Paint::Plain),
            WeightedKind::Pod => {
                let workload = &self.pod.workload;
                (self.context.phrase([workload.meta.span], format!("pod {}", workload.name())), Paint::Active)
            }
            WeightedKind::Container(index) => {
                let container = &self.pod.spec.containers[*index];
                (self.context.phrase([container.span], name_in_view(self.pod, container)), Paint::Container(*index))
            }
        }
    }

    fn caption(&self, cgroup: &WeightedCgroup) -> String {
        if matches!(cgroup.kind, WeightedKind::EmptyTier(_)) {
            return "no pods".into();
        }
        let name = self.weight_name;
        match (cgroup.share, cgroup.weight) {
            (Some(share), Some(weight)) => format!("{}, {name} {weight}", percent(share)),
            (None, Some(weight)) => format!("{name} {weight}"),
            (_, None) => format!("{name} unknown"),
        }
    }
}
