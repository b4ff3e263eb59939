//! The whole input at a glance: its notices, its verdict and its totals.

use podcalc_core::facts::{Facts, InputTotals, PodTotals, Verdict, shown_findings};
use podcalc_core::stages::model::{Cause, WorkloadKind};
use podcalc_core::stages::quantity::{self, CPU, MEMORY};
use podcalc_core::{Analysis, Release};
use podcalc_yaml::{Severity, count, listed};
use serde::{Deserialize, Serialize};

use crate::all_clear::all_clear;
use crate::long_list::shown_rows;
use crate::row::cells;
use crate::summary::gpus;
use crate::table::families;
use crate::unknown::{in_plain_words, what_is_missing};
use crate::{Cell, Notice, Tone, notices};

const MOST_LISTED_FINDINGS: usize = 500;
const MOST_LISTED_SUGGESTIONS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub release: Release,
    /// How many objects were read, and how many problems kept others from being read.
    pub objects: usize,
    pub errors: usize,
    /// As `objects`, but a manifest and its live object are two.
    pub written_objects: usize,
    /// What was read, in a line.
    pub summary: String,
    pub notices: Vec<Notice>,
    /// The verdict, unless an error or a warning among `notices` is the verdict.
    pub all_clear: Option<(String, Tone)>,
    /// How many findings are left out of `notices`, and how many of all findings are suggestions.
    pub omitted: usize,
    pub suggestions: usize,
    /// How many workloads there are, and how many groups a table makes of them.
    pub workloads: usize,
    pub groups: usize,
    /// One for each namespace if there are several, and then one for everything.
    pub totals: Vec<Total>,
    /// Says so if the totals are incomplete, or if some pods have no limit, so that a total of limits is no ceiling.
    pub limits_note: Option<String>,
    pub node_names: Vec<String>,
    /// If all that was pasted is a kustomization or a chart, the command that prints its objects.
    pub render_command: Option<String>,
}

/// Of the pods that would exist, each counted once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Total {
    pub label: String,
    pub pods: u64,
    pub amounts: [Cell; 4],
    pub gpus: u64,
}

pub fn overview(analysis: &Analysis) -> Overview {
    overview_with(analysis, &InputTotals::of(analysis.facts()), true)
}

pub(crate) fn overview_with(
    analysis: &Analysis,
    input_totals: &InputTotals<'_>,
    wants_more_suggestions: bool,
) -> Overview {
    let facts = analysis.facts();
    let findings = shown_findings(analysis.findings());
    let suggestions = findings.iter().filter(|(_, finding)| finding.is_suggestion()).count();
    let diagnostics = &facts.inventory.diagnostics;
    let most_suggestions = if wants_more_suggestions { MOST_LISTED_SUGGESTIONS } else { shown_rows(suggestions, 0) };
    let listed_findings = MOST_LISTED_FINDINGS.min(findings.len() - suggestions.saturating_sub(most_suggestions));
    let notices = notices(analysis, listed_findings);
    let has_problem = notices.iter().any(|notice| notice.severity > Severity::Info);
    let is_clear = !has_problem && !facts.listed_pods().is_empty();
    Overview {
        release: facts.features.release,
        objects: facts.inventory.objects,
        written_objects: facts.inventory.objects_by_source.iter().sum(),
        errors: diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count(),
        summary: summary(facts),
        notices,
        all_clear: is_clear.then(|| all_clear(facts, input_totals)),
        omitted: findings.len() - listed_findings,
        suggestions,
        workloads: facts.listed_pods().len(),
        groups: families(facts).len(),
        totals: totals(input_totals),
        limits_note: totals_note(facts, &input_totals.all),
        render_command: render_command(facts),
        node_names: facts.nodes.iter().map(|node| node.name().to_string()).collect(),
    }
}

fn render_command(facts: &Facts) -> Option<String> {
    if facts.inventory.objects > 0 || !facts.listed_pods().is_empty() {
        return None;
    }
    facts.inventory.gaps.iter().find_map(|gap| match gap.cause {
        Cause::Unrendered(command) => Some(command.into()),
        _ => None,
    })
}

fn totals_note(facts: &Facts, totals: &PodTotals) -> Option<String> {
    let limits = limits_note(totals);
    let Some(gap) = facts.unknowns.doubt(Verdict::Totals) else { return limits };
    let missing = in_plain_words(&what_is_missing(facts, gap));
    Some(format!("The totals are incomplete. {missing} {}", limits.unwrap_or_default()).trim_end().into())
}

fn limits_note(totals: &PodTotals) -> Option<String> {
    let mut gaps = Vec::new();
    for (resource, without) in [(CPU, totals.without_cpu_limit), (MEMORY, totals.without_memory_limit)] {
        if without > 0 && totals.limits.amount(resource).is_positive() {
            let verb = if without == 1 { "has" } else { "have" };
            gaps.push(format!("{} {verb} no {} limit", count(without, "pod"), quantity::noun(resource)));
        }
    }
    if gaps.is_empty() {
        return None;
    }
    Some(format!("{}, so together the pods can use more than their total of limits.", gaps.join(" and ")))
}

fn totals(totals: &InputTotals<'_>) -> Vec<Total> {
    let mut rows = Vec::new();
    if totals.by_namespace.len() > 1 {
        for (namespace, in_namespace) in &totals.by_namespace {
            rows.push(total(namespace, in_namespace));
        }
    }
    let label = match (totals.is_complete, totals.assumes_classes) {
        (false, _) => "Known pods only",
        (true, true) => "All pods, if their classes exist",
        (true, false) => "All admitted pods",
    };
    rows.push(total(label, &totals.all));
    rows
}

fn total(label: &str, totals: &PodTotals) -> Total {
    Total {
        label: label.into(),
        pods: totals.pods,
        amounts: cells(&totals.requests, &totals.limits, 1),
        gpus: gpus(&totals.requests),
    }
}

fn summary(facts: &Facts) -> String {
    // A table shows these under their controller, or not at all.
    let controlled = facts.listed_pods().iter().filter(|pod| pod.count.controller.is_some());
    let controlled_pods = controlled.clone().filter(|pod| pod.glance.kind == WorkloadKind::Pod).count();
    let controlled = controlled.count();
    let counts = [
        (facts.listed_pods().len() - controlled, "workload"),
        (controlled_pods, "pod"),
        (facts.nodes.len() - facts.planned_nodes(), "node"),
        (facts.inventory.cluster.as_ref().map_or(0, |cluster| cluster.pools.len()), "pool"),
        (facts.inventory.other_objects() + controlled - controlled_pods, "other object"),
        (facts.complaints.all.len(), "reported symptom"),
    ];
    let read = listed(counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)));
    if read.is_empty() {
        return String::new();
    }
    let mut summary = format!("Read {read}.");
    for (nodes, what) in [(facts.planned_nodes(), "planned"), (facts.inventory.lost_nodes.len(), "removed")] {
        if nodes > 0 {
            summary += &format!(" {} {what}.", count(nodes, "node"));
        }
    }
    summary
}
