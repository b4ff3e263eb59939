//! The whole input at a glance: its problems, and a row for each workload.

use serde::{Deserialize, Serialize};

use super::Tone;
use crate::admission::{Cause, Pod};
use crate::analysis::Analysis;
use crate::model::Side;
use crate::pod::QosClass;
use crate::quantity::{self, CPU, MEMORY, Quantity};
use crate::release::Release;
use crate::report::Location;
use crate::source::{Problem, Severity, count, listed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub release: Release,
    /// How many objects were read, and how many problems kept others from being read.
    pub objects: usize,
    pub errors: usize,
    /// What was read and what was skipped, in a line.
    pub summary: String,
    /// Everything that is said about a line, worst first.
    pub notices: Vec<Notice>,
    /// In input order.
    pub rows: Vec<Row>,
    pub total_pods: u64,
    /// Of all replicas, in the order of a row's amounts.
    pub totals: [Cell; 4],
    pub node_names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    pub location: Location,
    /// The message is the API server's own, and holds no markup.
    pub is_verbatim: bool,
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
    pub qos: QosClass,
    /// Why it is refused, or else how it fits.
    pub status: String,
    pub tone: Tone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    pub exact: String,
    /// To sort by.
    pub size: f64,
}

const COLUMNS: [(&str, Side); 4] =
    [(CPU, Side::Requests), (CPU, Side::Limits), (MEMORY, Side::Requests), (MEMORY, Side::Limits)];

impl Cell {
    fn new(resource: &str, amount: Quantity) -> Self {
        let text = if amount.is_zero() { "–".into() } else { quantity::say(resource, amount) };
        Self { text, exact: quantity::exact(resource, amount), size: amount.milli() as f64 }
    }
}

fn amount(pod: &Pod, (resource, side): (&str, Side)) -> Quantity {
    pod.totals(side).get(resource).copied().unwrap_or_default()
}

impl Analysis {
    #[doc(hidden)]
    pub fn overview(&self) -> Overview {
        let mut has_warning = vec![false; self.pods.len()];
        for index in self
            .findings
            .iter()
            .filter(|finding| finding.problem.severity >= Severity::Warning)
            .filter_map(|finding| finding.pod)
        {
            has_warning[index] = true;
        }
        let rows: Vec<Row> =
            has_warning.into_iter().enumerate().map(|(index, has_warning)| self.row(index, has_warning)).collect();
        let counted = || self.pods.iter().zip(&rows).filter(|(pod, _)| pod.is_viable && !pod.workload.status.finished);
        Overview {
            release: self.switches.release,
            objects: self.inventory.objects - (self.inventory.workloads.len() - self.pods.len()),
            errors: self.inventory.problems.iter().filter(|problem| problem.severity == Severity::Error).count(),
            summary: self.summary(),
            notices: self.notices(),
            total_pods: counted().map(|(_, row)| row.replicas).sum(),
            totals: COLUMNS.map(|column| {
                Cell::new(column.0, counted().map(|(pod, row)| amount(pod, column).times(row.replicas)).sum())
            }),
            node_names: self.nodes.iter().map(|node| node.name().to_string()).collect(),
            rows,
        }
    }

    fn row(&self, index: usize, has_warning: bool) -> Row {
        let pod = &self.pods[index];
        let (status, tone) = match pod.errors.first().map(|cause| &cause.missing_class) {
            Some(Some((kind, _))) => (format!("Paste its {kind}"), Tone::Caution),
            Some(None) => ("Refused".into(), Tone::Bad),
            None => self.fit_verdict(index),
        };
        Row {
            kind: pod.workload.kind_name.to_string(),
            namespace: pod.workload.namespace().into(),
            name: pod.workload.name().into(),
            line: self.location(pod.workload.meta.span).line,
            replicas: self.replicas(pod),
            amounts: COLUMNS.map(|column| Cell::new(column.0, amount(pod, column))),
            qos: pod.qos,
            status,
            tone: if has_warning { tone.max(Tone::Caution) } else { tone },
        }
    }

    fn summary(&self) -> String {
        let read =
            [(self.pods.len(), "workload"), (self.nodes.len(), "node")].into_iter().filter(|(number, _)| *number > 0);
        let read = listed(read.map(|(number, noun)| count(number, noun)));
        let skipped = listed(self.inventory.skipped.iter().map(|(kind, number)| format!("{number} {kind}")));
        let sentences = [("Read", read), ("Skipped", skipped)].into_iter().filter(|(_, what)| !what.is_empty());
        sentences.map(|(verb, what)| format!("{verb} {what}.")).collect::<Vec<_>>().join(" ")
    }

    fn notices(&self) -> Vec<Notice> {
        let diagnostics = self.diagnostics().into_iter().map(|each| Notice {
            severity: each.severity,
            message: each.message,
            hint: each.hint,
            location: each.location,
            is_verbatim: false,
        });
        let of_problem = |problem: &Problem| Notice {
            severity: problem.severity,
            message: problem.message.clone(),
            hint: problem.hint.clone(),
            location: self.location(problem.span),
            is_verbatim: false,
        };
        let of_cause = |severity, cause: &Cause| match &cause.missing_class {
            Some((kind, name)) => {
                of_problem(&Problem::info(cause.span, format!("The {kind} `{name}` was not pasted.")))
            }
            None => Notice {
                severity,
                message: cause.message.clone(),
                hint: cause.hint.clone(),
                location: self.location(cause.span),
                is_verbatim: true,
            },
        };
        let refusals = self.pods.iter().flat_map(|pod| &pod.errors).map(|cause| of_cause(Severity::Error, cause));
        let warnings = self.pods.iter().flat_map(|pod| &pod.warnings).map(|cause| of_cause(Severity::Warning, cause));
        let findings = self.findings.iter().map(|finding| of_problem(&finding.problem));
        let mut notices: Vec<_> = diagnostics.chain(refusals).chain(findings).chain(warnings).collect();
        notices.sort_by(|a, b| {
            (b.severity, &a.location.file, a.location.line).cmp(&(a.severity, &b.location.file, b.location.line))
        });
        // A limit that was copied to the request draws each of the server's complaints twice.
        notices.dedup_by(|next, kept| {
            next.is_verbatim && next.severity == kept.severity && next.location == kept.location
        });
        notices
    }
}
