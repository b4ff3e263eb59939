//! The whole input at a glance: its problems, and a row for each workload.

use std::collections::BTreeMap;

use podcalc_core::Release;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::{Side, WorkloadKind};
use podcalc_core::stages::pod::QosClass;
use podcalc_core::stages::quantity::{self, CPU, Format, MEMORY, Quantity};
use podcalc_core::stages::workload::Pace;
use podcalc_yaml::{Severity, count, listed, markup};
use serde::{Deserialize, Serialize};

use super::{Notice, Tone};
use crate::Context;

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
    pub fn text(&self) -> String {
        if self.milli == 0 { "–".into() } else { self.spelled(quantity::say) }
    }

    pub fn exact(&self) -> String {
        self.spelled(quantity::exact)
    }

    fn spelled(&self, spell: fn(&str, Quantity) -> String) -> String {
        let format = if self.is_binary { Format::BinarySI } else { Format::DecimalSI };
        spell(if self.is_cpu { CPU } else { MEMORY }, Quantity::from_milli(self.milli).in_format(format))
    }
}

const COLUMNS: [(&str, Side); 4] =
    [(CPU, Side::Requests), (CPU, Side::Limits), (MEMORY, Side::Requests), (MEMORY, Side::Limits)];
const MAX_FINDINGS: usize = 500;

fn cells(amounts: [Quantity; 4]) -> [Cell; 4] {
    std::array::from_fn(|index| Cell {
        milli: amounts[index].milli(),
        is_cpu: COLUMNS[index].0 == CPU,
        is_binary: amounts[index].format() == Format::BinarySI,
    })
}

impl Context<'_> {
    pub fn overview(&self) -> Overview {
        let mut warnings = vec![0_usize; self.pods().len()];
        let findings = podcalc_core::facts::shown_findings(self.analysis.findings());
        for index in findings
            .iter()
            .map(|(_, finding)| finding)
            .filter(|finding| finding.severity >= Severity::Warning)
            .filter_map(|finding| finding.workload)
        {
            warnings[index] += 1;
        }
        Overview {
            release: self.features.release,
            objects: self.inventory.objects,
            errors: self.inventory.diagnostics.iter().filter(|problem| problem.severity == Severity::Error).count(),
            summary: self.summary(),
            notices: crate::notices(self.analysis, MAX_FINDINGS),
            omitted: findings.len().saturating_sub(MAX_FINDINGS),
            suggestions: findings.iter().filter(|(_, finding)| finding.severity == Severity::Info).count(),
            rows: WorkloadId::enumerate(warnings).map(|(index, warnings)| self.row(index, warnings)).collect(),
            totals: self.totals(),
            node_names: self.nodes.iter().map(|node| node.name().to_string()).collect(),
        }
    }

    fn amounts(&self, index: WorkloadId) -> [Quantity; 4] {
        COLUMNS.map(|(resource, side)| self.pods()[index].totals(side).amount(resource))
    }

    fn row(&self, index: WorkloadId, warnings: usize) -> Row {
        let (pod, amounts) = (&self.pods()[index], self.amounts(index));
        let (status, tone) = self.status(index, warnings);
        Row {
            kind: pod.workload.kind_name.to_string(),
            namespace: pod.workload.namespace().into(),
            name: pod.workload.name(),
            line: self.location(pod.workload.meta.span).line,
            replicas: pod.count.desired,
            amounts: cells(amounts),
            totals: (pod.count.desired != 1).then(|| cells(amounts.map(|amount| amount.times(pod.count.desired)))),
            qos: pod.qos,
            status,
            tone,
        }
    }

    fn status(&self, index: WorkloadId, warnings: usize) -> (String, Tone) {
        let (pod, tally, has_nodes) = (&self.pods()[index], self.placement_counts[index], !self.nodes.is_empty());
        match pod.errors.first().map(|cause| &cause.missing_class) {
            Some(None) => ("Refused".into(), Tone::Bad),
            _ if pod.out_of_quota.is_some() => (format!("{} admitted", pod.admitted_replicas()), Tone::Bad),
            _ if tally.lost > 0 => ("Lost with its node".into(), Tone::Bad),
            _ if has_nodes && tally.pending > 0 => (
                if tally.placed + tally.pending == 1 { "Pending".into() } else { format!("{} Pending", tally.pending) },
                Tone::Bad,
            ),
            Some(Some((kind, _))) => (format!("Paste its {kind}"), Tone::Caution),
            None if pod.spare.is_some() && matches!(pod.rollout(), Some((_, Pace::Stalls))) => {
                ("Rollout stalls".into(), Tone::Caution)
            }
            None if warnings > 0 => (count(warnings, "warning"), Tone::Caution),
            None if pod.workload.status.finished => ("Finished".into(), Tone::Plain),
            None if self.is_bound(pod) => ("Bound".into(), Tone::Plain),
            None if pod.workload.kind == WorkloadKind::DaemonSet && !has_nodes => {
                ("One on each node".into(), Tone::Plain)
            }
            None if has_nodes && tally.placed > 0 => ("Fits".into(), Tone::Good),
            None => ("Admitted".into(), Tone::Plain),
        }
    }

    fn totals(&self) -> Vec<Total> {
        type Sum = (u64, [Quantity; 4]);
        let (mut by_namespace, mut all) = (BTreeMap::<&str, Sum>::new(), Sum::default());
        for (index, pod) in WorkloadId::enumerate(self.pods()) {
            let added = self.amounts(index).map(|amount| amount.times(pod.added()));
            for sum in [by_namespace.entry(pod.workload.namespace()).or_default(), &mut all] {
                *sum = (sum.0 + pod.added(), std::array::from_fn(|column| sum.1[column] + added[column]));
            }
        }
        let several = by_namespace.len() > 1;
        let sums = by_namespace.into_iter().filter(|_| several).chain([("All admitted pods", all)]);
        sums.map(|(label, (pods, amounts))| Total { label: label.into(), pods, amounts: cells(amounts) }).collect()
    }

    fn summary(&self) -> String {
        let read =
            [(self.pods().len(), "workload"), (self.nodes.len(), "node")].into_iter().filter(|(number, _)| *number > 0);
        let others = self.inventory.other_objects();
        let read = listed(
            read.map(|(number, noun)| count(number, noun)).chain((others > 0).then(|| count(others, "other object"))),
        );
        let lost = Some(self.inventory.lost_nodes.len())
            .filter(|lost| *lost > 0)
            .map(|lost| format!(" {} taken away.", count(lost, "node")));
        if read.is_empty() { String::new() } else { markup!["Read ", read, ".", lost].to_string() }
    }
}
