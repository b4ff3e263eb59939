//! One workload as a row of a table.

use podcalc_core::Analysis;
use podcalc_core::facts::{Facts, WorkloadStatus, shown_findings};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::Idle;
use podcalc_core::stages::pod::{QosClass, Totals};
use podcalc_core::stages::quantity::{self, CPU, Format, MEMORY, Quantity};
use podcalc_yaml::{Severity, count};
use serde::{Deserialize, Serialize};

use crate::summary::gpus;
use crate::{Location, Tone};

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
    /// Of one pod.
    pub gpus: u64,
    pub qos: QosClass,
    /// The worst thing that happens to it, or else how it is placed.
    pub status: String,
    pub tone: Tone,
    /// The cluster reported a fault of it, or of one of its pods.
    pub is_sick: bool,
    /// Another workload of the input controls it.
    pub is_member: bool,
}

impl Row {
    pub fn amounts_for(&self, all_replicas: bool) -> &[Cell; 4] {
        match &self.totals {
            Some(totals) if all_replicas => totals,
            _ => &self.amounts,
        }
    }

    pub fn gpus_for(&self, all_replicas: bool) -> u64 {
        if all_replicas { self.gpus.saturating_mul(self.replicas) } else { self.gpus }
    }

    /// Whether each word of the table's filter is in its name, kind, namespace, QoS class or status, in any case.
    pub(crate) fn matches(&self, filter: &str) -> bool {
        let Self { name, kind, namespace, qos, status, .. } = self;
        let text = format!("{kind}/{namespace}/{name} {qos} {status}").to_ascii_lowercase();
        filter.split_whitespace().all(|word| text.contains(&word.to_ascii_lowercase()))
    }
}

/// It is put into words only if it comes on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    milli: i128,
    is_cpu: bool,
    is_binary: bool,
}

impl Cell {
    pub(crate) fn new(resource: &str, totals: &Totals, copies: u64) -> Self {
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
pub(crate) fn cells(requests: &Totals, limits: &Totals, copies: u64) -> [Cell; 4] {
    [
        Cell::new(CPU, requests, copies),
        Cell::new(CPU, limits, copies),
        Cell::new(MEMORY, requests, copies),
        Cell::new(MEMORY, limits, copies),
    ]
}

/// One for each workload, in input order.
pub fn rows(analysis: &Analysis) -> Vec<Row> {
    let maker = RowMaker::new(analysis);
    WorkloadId::all(analysis.facts().listed_pods().len()).map(|workload| maker.row(workload)).collect()
}

/// Makes rows on demand, because the page shows few of a cluster's.
pub(crate) struct RowMaker<'a> {
    facts: &'a Facts,
    /// For each workload, how many of its findings are warnings or worse.
    warnings: Vec<usize>,
}

impl<'a> RowMaker<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let facts = analysis.facts();
        let mut warnings = vec![0; facts.listed_pods().len()];
        for (_, finding) in shown_findings(analysis.findings()) {
            if finding.severity > Severity::Info
                && let Some(workload) = finding.workload
            {
                warnings[workload] += 1;
                // A pod may be folded away, so its controller's row counts its warnings too.
                let top = facts.top_controller(workload);
                warnings[top] += usize::from(top != workload);
            }
        }
        Self { facts, warnings }
    }

    pub fn status(&self, workload: WorkloadId) -> WorkloadStatus<'a> {
        WorkloadStatus::of(self.facts, workload, self.warnings[workload])
    }

    pub fn is_sick(&self, workload: WorkloadId) -> bool {
        self.facts.complaints.worst_of(workload).is_some()
    }

    pub fn row(&self, workload: WorkloadId) -> Row {
        let facts = self.facts;
        let pod = &facts.pods()[workload];
        let replicas = pod.count.desired;
        let (status, tone) = status_words(self.status(workload));
        Row {
            kind: pod.workload.kind_name.to_string(),
            namespace: pod.workload.namespace().into(),
            name: pod.workload.name(),
            line: Location::of(facts, pod.workload.meta.span).as_line(),
            replicas,
            amounts: cells(&pod.requests, &pod.limits, 1),
            totals: if replicas == 1 { None } else { Some(cells(&pod.requests, &pod.limits, replicas)) },
            gpus: gpus(&pod.requests),
            qos: pod.qos,
            status,
            tone,
            is_sick: self.is_sick(workload),
            is_member: pod.count.controller.is_some(),
        }
    }
}

pub(crate) fn status_words(status: WorkloadStatus<'_>) -> (String, Tone) {
    match status {
        WorkloadStatus::Reported { is_contradicted: true, .. } => {
            ("Pending, though podcalc finds room".into(), Tone::Bad)
        }
        WorkloadStatus::Reported { complaint, .. } => crate::reported::status(complaint),
        WorkloadStatus::Refused => ("Refused".into(), Tone::Bad),
        WorkloadStatus::OutOfQuota { admitted } => (format!("{admitted} admitted"), Tone::Bad),
        WorkloadStatus::UpdateStalls { is_in_progress: true } => ("Rollout is stuck".into(), Tone::Bad),
        WorkloadStatus::UpdateStalls { is_in_progress: false } => ("Update stalls".into(), Tone::Bad),
        WorkloadStatus::FailedByKubelet { pods } => (format!("{pods} failed by the kubelet"), Tone::Bad),
        WorkloadStatus::UpdateUnknown => ("Update unknown".into(), Tone::Caution),
        WorkloadStatus::UpdateRollsOut => ("Update rolls out".into(), Tone::Plain),
        WorkloadStatus::RollingOut => ("Rolling out".into(), Tone::Caution),
        WorkloadStatus::GoneWithNode => ("Gone with its node".into(), Tone::Plain),
        WorkloadStatus::Replaced => ("Replaced".into(), Tone::Plain),
        WorkloadStatus::ScaledToZero => ("Scaled to zero".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::Suspended) => ("Suspended".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::Deleted) => ("Being deleted".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::OtherStep) => ("Step, not counted".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::BetweenRuns) => ("Between runs".into(), Tone::Plain),
        WorkloadStatus::Idle(Idle::HelmHook) => ("Helm hook".into(), Tone::Plain),
        WorkloadStatus::LostWithNode => ("Lost with its node".into(), Tone::Bad),
        WorkloadStatus::Pending { is_only_pod: true, .. } => ("Pending".into(), Tone::Bad),
        WorkloadStatus::Pending { pods, .. } => (format!("{pods} Pending"), Tone::Bad),
        WorkloadStatus::MayNotFit => ("May not fit".into(), Tone::Caution),
        WorkloadStatus::NeedsClass(kind, _) => (format!("Paste its {kind}"), Tone::Caution),
        WorkloadStatus::RolloutStalls => ("Next rollout stalls".into(), Tone::Caution),
        WorkloadStatus::HasWarnings(warnings) => (count(warnings, "warning"), Tone::Caution),
        WorkloadStatus::Finished | WorkloadStatus::Idle(Idle::Finished) => ("Finished".into(), Tone::Plain),
        WorkloadStatus::Bound => ("Bound".into(), Tone::Plain),
        WorkloadStatus::OnEachNode => ("One on each node".into(), Tone::Plain),
        WorkloadStatus::MayFit => ("May fit".into(), Tone::Plain),
        WorkloadStatus::UpdateLeavesPods => ("Old pods stay".into(), Tone::Plain),
        WorkloadStatus::Fits => ("Fits".into(), Tone::Good),
        WorkloadStatus::Admitted => ("Admitted".into(), Tone::Plain),
    }
}
