//! The answers put into words and shapes, for the page and the terminal to lay out.
//!
//! This is not public API: it changes whenever they do.

mod bar;
mod breakdown;
mod capacity;
mod cgroups;
mod cluster;
pub mod compare;
mod confirm;
mod context;
pub mod export;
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
pub mod share;
mod waterfall;
mod wire;

use serde::{Deserialize, Serialize};

pub use breakdown::{Breakdown, PhaseBar, ResourceBreakdown, Segment, SegmentKind};
pub use capacity::{CapacityView, Choices, InstanceChoice, PlanView};
pub use cgroups::{CgroupFile, CgroupLevel, Cgroups};
pub use cluster::{Cluster, ClusterNode, NodeBar};
use context::Context;
pub use fit::{Fit, Gauge, NodeDetail, NodeVerdict};
pub use load::{Bar, Knob, LoadTopic, LoadView, Offer, Paint, Section, Setting};
pub use notices::{Notice, notices};
pub use origins::Value;
pub use overview::{Cell, Overview, Row, Total};
pub use podcalc_core::stages::ids::{Id, NodeId, WorkloadId};
pub use podcalc_core::stages::review::rule_names;
pub use podcalc_yaml::TextEdit;
pub use podcalc_yaml::{Markup, Piece, code, markup};
pub use qos::{Qos, QosRow};
pub use question::{Answer, Baseline, Change, FixRequest, Panel, PanelKind, Question};
pub use quota::{QuotaBar, QuotaKey, QuotaView, Quotas, RolloutRow};
pub use scores::{ScoreBar, Scores};
pub use waterfall::{Waterfall, WaterfallKind, WaterfallRow};
pub use wire::{Location, NodeSpec};

use podcalc_core::Analysis;
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::caveat::Topic;
use podcalc_core::stages::quantity::{self, CPU, MEMORY};
use podcalc_yaml::count;

/// Some words, and the lines of the input that they are about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub text: Markup,
    pub lines: Vec<u32>,
}

impl<T: Into<Markup>> From<T> for Phrase {
    fn from(text: T) -> Self {
        Self { text: text.into(), lines: Vec::new() }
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
    pub headline: Markup,
    /// The API server's own words, which hold no markup.
    pub causes: Vec<Phrase>,
    /// The command that prints a class which should be pasted.
    pub command: Option<String>,
}

pub fn overview(analysis: &Analysis) -> Overview {
    Context::new(analysis).overview()
}

pub fn explain(analysis: &Analysis, workload: WorkloadId, node: Option<&str>) -> Option<Explanation> {
    Context::new(analysis).explain(workload, node)
}

pub fn answer(analysis: &Analysis, question: &Question, baseline: Option<&Analysis>) -> Answer {
    Context::new(analysis).answer(question, baseline)
}

pub fn panel(analysis: &Analysis, question: &Question, baseline: Option<&Analysis>) -> Option<Panel> {
    Context::new(analysis).panel(question, baseline)
}

pub fn fix(analysis: &Analysis, request: FixRequest) -> Option<Change> {
    Context::new(analysis).fix(request)
}

impl Context<'_> {
    /// `node` chooses the node to show in detail. By default it is the pod's own, else the first.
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
                headline: markup![
                    "Paste the ",
                    kind,
                    " ",
                    podcalc_yaml::quoted(name),
                    " too. Without it, the API server says:"
                ],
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
