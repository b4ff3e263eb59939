//! The answers put into words and shapes, for the page and the terminal to lay out.
//!
//! This is not public API: it changes whenever they do. Code in any text stands between backticks.

mod bar;
mod breakdown;
mod capacity;
mod cgroups;
mod cluster;
mod confirm;
mod fit;
mod load;
mod notices;
mod origins;
mod overview;
mod qos;
mod question;
mod quota;
mod reasons;
mod scores;
mod waterfall;
mod wire;

use serde::{Deserialize, Serialize};

pub use crate::ids::{Id, NodeId, WorkloadId};
pub use crate::review::TextEdit;
pub use breakdown::{Breakdown, PhaseBar, ResourceBreakdown, Segment, SegmentKind};
pub use capacity::{CapacityView, Choices, InstanceChoice, PlanView};
pub use cgroups::{CgroupFile, CgroupLevel, Cgroups};
pub use cluster::{Cluster, ClusterNode, NodeBar};
pub use fit::{Fit, Gauge, NodeDetail, NodeVerdict};
pub use load::{Bar, Knob, LoadTopic, LoadView, Offer, Paint, Section, Setting};
pub use notices::{Notice, rule_names};
pub use origins::Value;
pub use overview::{Cell, Overview, Row, Total};
pub use qos::{Qos, QosRow};
pub use question::{Answer, Baseline, Change, FixRequest, Panel, PanelKind, Question};
pub use quota::{QuotaBar, QuotaKey, QuotaView, Quotas, RolloutRow};
pub use scores::{ScoreBar, Scores};
pub use waterfall::{Waterfall, WaterfallKind, WaterfallRow};
pub use wire::NodeSpec;

use crate::admission::Pod;
use crate::analysis::Analysis;
use crate::order::distinct;
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::source::{self, Span, Topic, count};

/// Some words, and the lines of the input that they are about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub text: String,
    pub lines: Vec<u32>,
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self { text, lines: Vec::new() }
    }
}

/// An amount as people say it, with the exact value at hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub text: String,
    pub exact: String,
    pub lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Caution,
    Bad,
}

/// What stands at the foot of each answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footer {
    pub caveats: Vec<Phrase>,
    /// Shell commands or Prometheus queries that show the same thing on a real cluster.
    pub confirm: Vec<String>,
}

/// The four answers for one workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// Its place among the workloads.
    pub index: WorkloadId,
    pub kind: String,
    pub name: Phrase,
    /// Namespace and replicas, where they are worth saying.
    pub subtitle: String,
    pub refusal: Option<Refusal>,
    pub request: Card,
    pub limit: Card,
    pub breakdown: Breakdown,
    pub qos: Qos,
    pub cgroups: Cgroups,
    pub fit: Fit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub cpu: Figure,
    pub memory: Figure,
    /// Other resources, or that a limit is not enforced.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub tone: Tone,
    pub headline: String,
    /// The API server's own words, which hold no markup.
    pub causes: Vec<Phrase>,
    /// The command that prints a class which should be pasted.
    pub command: Option<String>,
}

impl Analysis {
    /// `node` chooses the node to show in detail. By default it is the pod's own, else the first.
    #[doc(hidden)]
    pub fn explain(&self, workload: WorkloadId, node: Option<&str>) -> Option<Explanation> {
        let pod = self.pods().get(workload.index())?;
        let chosen = node.and_then(|name| self.inventory.node_named(name));
        let node = self.assigned_node(pod).or(chosen).or(self.home(pod));
        let breakdown = self.breakdown(pod, node);
        let namespace = pod.workload.meta.namespace.iter().map(|namespace| format!("in {namespace}"));
        let replicas =
            Some(pod.count.desired).filter(|replicas| *replicas != 1 && (*replicas > 0 || pod.workload.replicas == 0));
        let subtitle: Vec<_> =
            namespace.chain(replicas.map(|replicas| format!("{}, figures for one", count(replicas, "pod")))).collect();
        let (request, limit) = cards(&breakdown);
        Some(Explanation {
            index: workload,
            kind: pod.workload.kind_name.to_string(),
            name: self.phrase([pod.workload.meta.span], pod.workload.name()),
            subtitle: subtitle.join(" · "),
            refusal: self.refusal(pod),
            request,
            limit,
            breakdown,
            qos: self.qos(pod),
            cgroups: self.cgroups(workload, node),
            fit: self.fit_view(workload, chosen),
        })
    }

    fn refusal(&self, pod: &Pod) -> Option<Refusal> {
        let causes = pod
            .errors
            .iter()
            .map(|cause| self.phrase([cause.span].into_iter().chain(cause.policy), &cause.message))
            .collect();
        Some(match &pod.errors.first()?.missing_class {
            Some((kind, name)) => Refusal {
                tone: Tone::Caution,
                headline: format!("Paste the {kind} {} too. Without it, the API server says:", source::quoted(name)),
                causes,
                command: Some(confirm::class(kind, name)),
            },
            None => Refusal {
                tone: Tone::Bad,
                headline: "The API server would refuse this pod:".into(),
                causes,
                command: None,
            },
        })
    }

    fn lines(&self, spans: impl IntoIterator<Item = Span>) -> Vec<u32> {
        distinct(spans.into_iter().filter_map(|span| Some(self.map.position(span)?.line)))
    }

    fn phrase(&self, spans: impl IntoIterator<Item = Span>, text: impl Into<String>) -> Phrase {
        Phrase { text: text.into(), lines: self.lines(spans) }
    }

    fn steps(&self, steps: Vec<source::Step>) -> Vec<Phrase> {
        steps.into_iter().map(|step| self.phrase(step.spans, step.text)).collect()
    }

    fn figure(&self, spans: impl IntoIterator<Item = Span>, resource: &str, amount: Option<Quantity>) -> Figure {
        let (text, exact) = amount.map_or(("none".into(), String::new()), |amount| {
            (quantity::say(resource, amount), quantity::exact(resource, amount))
        });
        Figure { text, exact, lines: self.lines(spans) }
    }

    fn footer(&self, pod: &Pod, topic: Topic, confirm: Vec<String>) -> Footer {
        let caveats = self.caveats(pod).into_iter().filter(|caveat| caveat.topic == topic);
        Footer { caveats: caveats.map(|caveat| self.phrase(caveat.span, caveat.message)).collect(), confirm }
    }
}

fn cards(breakdown: &Breakdown) -> (Card, Card) {
    let card = |figure: fn(&ResourceBreakdown) -> &Figure, note| {
        let of = |resource| {
            breakdown.resources.iter().find(|each| each.resource == resource).map(figure).cloned().unwrap_or_default()
        };
        Card { cpu: of(CPU), memory: of(MEMORY), note }
    };
    let others = breakdown.resources.iter().filter(|each| !quantity::is_cpu_or_memory(&each.resource));
    let others: Vec<_> =
        others.map(|each| format!("{} {}", each.request.text, quantity::noun(&each.resource))).collect();
    let unenforced: Vec<_> = breakdown
        .resources
        .iter()
        .filter(|each| each.limits_differ)
        .map(|each| quantity::noun(&each.resource).to_string())
        .collect();
    let limit_note = match &unenforced[..] {
        [] => String::new(),
        [one] => format!("{one} not enforced"),
        _ => "accounted, not enforced".into(),
    };
    (card(|each| &each.request, others.join(", ")), card(|each| &each.accounted, limit_note))
}
