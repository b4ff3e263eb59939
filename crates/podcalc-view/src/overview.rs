//! The whole input at a glance: its notices, and a row for each workload.

use podcalc_core::facts::{Facts, InputTotals, PodTotals, WorkloadStatus, shown_findings};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::Idle;
use podcalc_core::stages::pod::{QosClass, Totals};
use podcalc_core::stages::quantity::{self, CPU, Format, MEMORY, Quantity};
use podcalc_core::{Analysis, Release};
use podcalc_yaml::{Severity, count, listed};
use serde::{Deserialize, Serialize};

use crate::{Notice, Tone, notices};

const MOST_LISTED_FINDINGS: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub release: Release,
    /// How many objects were read, and how many problems kept others from being read.
    pub objects: usize,
    pub errors: usize,
    /// What was read, in a line.
    pub summary: String,
    pub notices: Vec<Notice>,
    /// How many findings are left out of `notices`, and how many of all findings are suggestions.
    pub omitted: usize,
    pub suggestions: usize,
    /// In input order.
    pub rows: Vec<Row>,
    /// One for each namespace if there are several, and then one for everything.
    pub totals: Vec<Total>,
    pub node_names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub line: u32,
    pub replicas: u64,
    /// One pod's CPU request, CPU limit, memory request and memory limit.
    pub amounts: [Cell; 4],
    /// The same for all its replicas.
    /// `None` for a single pod, which most rows of a large input are.
    pub totals: Option<[Cell; 4]>,
    pub qos: QosClass,
    /// The worst thing that happens to it, or else how it is placed.
    pub status: String,
    pub tone: Tone,
}

impl Row {
    /// Whether each word of the table's filter is in its name, kind, namespace, QoS class or status, in any case.
    pub fn matches(&self, filter: &str) -> bool {
        if filter.trim().is_empty() {
            return true;
        }
        let Self { name, kind, namespace, qos, status, .. } = self;
        let text = format!("{name} {kind} {namespace} {qos} {status}").to_ascii_lowercase();
        filter.split_whitespace().all(|word| text.contains(&word.to_ascii_lowercase()))
    }
}

/// Of the pods that would exist, each counted once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Total {
    pub label: String,
    pub pods: u64,
    pub amounts: [Cell; 4],
}

/// It is put into words only if it comes on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    milli: i128,
    is_cpu: bool,
    is_binary: bool,
}

impl Cell {
    fn new(resource: &str, totals: &Totals, copies: u64) -> Self {
        let amount = totals.amount(resource).times(copies);
        Self { milli: amount.milli_value(), is_cpu: resource == CPU, is_binary: amount.format() == Format::BinarySI }
    }

    pub fn text(&self) -> String {
        if self.milli == 0 { "–".into() } else { quantity::say(self.resource(), self.amount()) }
    }

    pub fn exact(&self) -> String {
        quantity::exact(self.resource(), self.amount())
    }

    fn resource(&self) -> &'static str {
        if self.is_cpu { CPU } else { MEMORY }
    }

    fn amount(&self) -> Quantity {
        let format = if self.is_binary { Format::BinarySI } else { Format::DecimalSI };
        Quantity::from_milli(self.milli).in_format(format)
    }
}

/// In the order of the table's columns.
fn cells(requests: &Totals, limits: &Totals, copies: u64) -> [Cell; 4] {
    [
        Cell::new(CPU, requests, copies),
        Cell::new(CPU, limits, copies),
        Cell::new(MEMORY, requests, copies),
        Cell::new(MEMORY, limits, copies),
    ]
}

pub fn overview(analysis: &Analysis) -> Overview {
    let facts = analysis.facts();
    let findings = shown_findings(analysis.findings());
    let mut warnings = vec![0; facts.listed_pods().len()];
    let mut suggestions = 0;
    for (_, finding) in &findings {
        if finding.severity == Severity::Info {
            suggestions += 1;
        } else if let Some(workload) = finding.workload {
            warnings[workload] += 1;
        }
    }
    let diagnostics = &facts.inventory.diagnostics;
    Overview {
        release: facts.features.release,
        objects: facts.inventory.objects,
        errors: diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count(),
        summary: summary(facts),
        notices: notices(analysis, MOST_LISTED_FINDINGS),
        omitted: findings.len().saturating_sub(MOST_LISTED_FINDINGS),
        suggestions,
        rows: WorkloadId::enumerate(warnings).map(|(workload, warnings)| row(facts, workload, warnings)).collect(),
        totals: totals(facts),
        node_names: facts.nodes.iter().map(|node| node.name().to_string()).collect(),
    }
}

fn row(facts: &Facts, workload: WorkloadId, warnings: usize) -> Row {
    let pod = &facts.pods()[workload];
    let replicas = pod.count.desired;
    let (status, tone) = status_words(WorkloadStatus::of(facts, workload, warnings));
    Row {
        kind: pod.workload.kind_name.to_string(),
        namespace: pod.workload.namespace().into(),
        name: pod.workload.name(),
        line: facts.location(pod.workload.meta.span).line,
        replicas,
        amounts: cells(&pod.requests, &pod.limits, 1),
        totals: if replicas == 1 { None } else { Some(cells(&pod.requests, &pod.limits, replicas)) },
        qos: pod.qos,
        status,
        tone,
    }
}

fn status_words(status: WorkloadStatus<'_>) -> (String, Tone) {
    match status {
        WorkloadStatus::Refused => ("Refused".into(), Tone::Bad),
        WorkloadStatus::OutOfQuota { admitted } => (format!("{admitted} admitted"), Tone::Bad),
        WorkloadStatus::UpdateStalls { is_in_progress: true } => ("Rollout is stuck".into(), Tone::Bad),
        WorkloadStatus::UpdateStalls { is_in_progress: false } => ("Update stalls".into(), Tone::Bad),
        WorkloadStatus::FailedByKubelet { pods } => (format!("{pods} failed by the kubelet"), Tone::Bad),
        WorkloadStatus::UpdateUnknown => ("Update unknown".into(), Tone::Caution),
        WorkloadStatus::UpdateRollsOut => ("Update rolls out".into(), Tone::Plain),
        WorkloadStatus::RollingOut => ("Rolling out".into(), Tone::Caution),
        WorkloadStatus::Replaced => ("Replaced".into(), Tone::Plain),
        WorkloadStatus::ScaledToZero => ("Scaled to zero".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::Suspended) => ("Suspended".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::BetweenRuns) => ("Between runs".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::HelmHook) => ("Helm hook".into(), Tone::Plain),
        WorkloadStatus::LostWithNode => ("Lost with its node".into(), Tone::Bad),
        WorkloadStatus::Pending { is_only_pod: true, .. } => ("Pending".into(), Tone::Bad),
        WorkloadStatus::Pending { pods, .. } => (format!("{pods} Pending"), Tone::Bad),
        WorkloadStatus::NeedsClass(kind, _) => (format!("Paste its {kind}"), Tone::Caution),
        WorkloadStatus::RolloutStalls => ("Rollout stalls".into(), Tone::Caution),
        WorkloadStatus::HasWarnings(warnings) => (count(warnings, "warning"), Tone::Caution),
        WorkloadStatus::Finished | WorkloadStatus::Idle(Idle::Finished) => ("Finished".into(), Tone::Plain),
        WorkloadStatus::Bound => ("Bound".into(), Tone::Plain),
        WorkloadStatus::OnEachNode => ("One on each node".into(), Tone::Plain),
        WorkloadStatus::Fits => ("Fits".into(), Tone::Good),
        WorkloadStatus::Admitted => ("Admitted".into(), Tone::Plain),
    }
}

fn totals(facts: &Facts) -> Vec<Total> {
    let totals = InputTotals::of(facts);
    let mut rows = Vec::new();
    if totals.by_namespace.len() > 1 {
        for (namespace, in_namespace) in &totals.by_namespace {
            rows.push(total(namespace, in_namespace));
        }
    }
    let label = if totals.assumes_classes { "All pods, if their classes exist" } else { "All admitted pods" };
    rows.push(total(label, &totals.all));
    rows
}

fn total(label: &str, totals: &PodTotals) -> Total {
    Total { label: label.into(), pods: totals.pods, amounts: cells(&totals.requests, &totals.limits, 1) }
}

fn summary(facts: &Facts) -> String {
    let counts = [
        (facts.listed_pods().len(), "workload"),
        (facts.nodes.len(), "node"),
        (facts.inventory.other_objects(), "other object"),
    ];
    let read = listed(counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)));
    if read.is_empty() {
        return String::new();
    }
    match facts.inventory.lost_nodes.len() {
        0 => format!("Read {read}."),
        lost => format!("Read {read}. {} taken away.", count(lost, "node")),
    }
}
