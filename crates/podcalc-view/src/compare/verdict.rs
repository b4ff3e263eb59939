//! The consequence of a change, in one sentence. It is an all-clear only if everything was read and checked.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use podcalc_core::facts::{self, ClusterUsage, Facts, InputTotals};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::rollout::Pace;
use podcalc_yaml::{Markup, Severity, code, count, listed, markup, quoted};
use serde::{Deserialize, Serialize};

use super::{FindingChanges, ObjectFinding, Sides, rollouts};
use crate::Tone;
use crate::all_clear::node_not_pasted;
use crate::unknown::what_is_missing;

const MOST_OTHER_CONSEQUENCES: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub tone: Tone,
    pub headline: Markup,
    /// The other consequences, and then what the verdict does not cover.
    pub details: Vec<Markup>,
}

pub(super) struct Consequence {
    pub tone: Tone,
    pub text: Markup,
}

impl Verdict {
    pub(super) fn of(sides: &Sides<'_>, findings: &FindingChanges) -> Self {
        let after = sides.after.facts();
        let mut gaps = unread_parts(sides);
        let is_partly_unread = !gaps.is_empty();
        gaps.extend(unchecked_parts(after));
        gaps.extend(kept_live_objects(sides.before.facts(), after));

        let mut consequences = consequences(sides, findings);
        let worst = consequences.first().map_or(Tone::Good, |consequence| consequence.tone);
        let (tone, headline) = if is_partly_unread && worst < Tone::Bad {
            // A rollout that completes without the unread objects may stall with them.
            consequences.retain(|consequence| consequence.tone > Tone::Good);
            (
                Tone::Caution,
                "podcalc cannot judge this change, because part of your YAML is missing or could not be read.".into(),
            )
        } else if worst > Tone::Good {
            // Whatever is wrong may keep a rollout from starting at all.
            consequences.retain(|consequence| consequence.tone > Tone::Good);
            (worst, consequences.remove(0).text)
        } else {
            without_new_problems(&mut consequences, gaps.is_empty(), findings.remaining)
        };

        let unlisted = consequences.len().saturating_sub(MOST_OTHER_CONSEQUENCES);
        consequences.truncate(MOST_OTHER_CONSEQUENCES);
        let mut details: Vec<Markup> = consequences.into_iter().map(|consequence| consequence.text).collect();
        if unlisted > 0 {
            details.push(markup!["And ", unlisted, " more."]);
        }
        if findings.remaining > 0 {
            let verb = if findings.remaining == 1 { " remains" } else { " remain" };
            details.push(markup![count(findings.remaining, "problem"), verb, " from before the change."]);
        }
        details.extend(which_totals(sides));
        details.extend(gaps);
        Self { tone, headline, details }
    }
}

fn without_new_problems(consequences: &mut Vec<Consequence>, is_complete: bool, remaining: usize) -> (Tone, Markup) {
    if !is_complete {
        return (Tone::Plain, "No new problem was found, but not everything could be checked.".into());
    }
    if remaining > 0 {
        return (Tone::Plain, "The change adds no problem.".into());
    }
    if consequences.is_empty() {
        return (Tone::Good, "The change adds no problem, and every pod fits.".into());
    }
    (Tone::Good, consequences.remove(0).text)
}

/// A rollout that stalls has two sets of totals, and the verdict's numbers may be from the other one.
fn which_totals(sides: &Sides<'_>) -> Option<Markup> {
    let stalls =
        |facts: &Facts| facts.updates.values().flat_map(|update| &update.rollout).any(|it| it.pace == Pace::Stalls);
    match (stalls(sides.applied.facts()), stalls(sides.after.facts())) {
        (_, true) => Some("The totals below are those at the step where the rollout stalls.".into()),
        (true, false) => Some("The totals below are as if every old pod had been replaced.".into()),
        (false, false) => None,
    }
}

/// The worst first.
fn consequences(sides: &Sides<'_>, findings: &FindingChanges) -> Vec<Consequence> {
    let mut all = rollouts::consequences(sides.applied.facts());
    let worst_rollout = all.iter().map(|consequence| consequence.tone).max().unwrap_or_default();
    let pending = more_pending_pods(sides);
    let worst_so_far = if pending.is_some() { Tone::Bad } else { worst_rollout };
    // The list of new findings follows the verdict, so one is repeated here only if it is the worst news.
    if let Some(finding) = findings.new.first().and_then(of_finding)
        && (finding.tone > worst_so_far || (finding.tone == Tone::Bad && worst_rollout < Tone::Bad))
    {
        all.push(finding);
    }
    all.extend(pending);
    all.extend(more_refused_pods(sides.before.facts(), sides.after.facts(), &all));
    all.order_by_key(|consequence| Reverse(consequence.tone));
    all
}

fn of_finding(finding: &ObjectFinding) -> Option<Consequence> {
    let ObjectFinding { kind, name, is_verbatim, notice } = finding;
    let refusal = || match kind.as_str() {
        "" => "Kubernetes will refuse an object: ".into(),
        _ => markup!["Kubernetes will refuse ", kind, " ", quoted(name), ": "],
    };
    let (tone, opening) = match (notice.severity, is_verbatim) {
        (Severity::Info, _) => return None,
        (Severity::Error, true) => (Tone::Bad, refusal()),
        (Severity::Error, false) => (Tone::Bad, Markup::default()),
        (Severity::Warning, _) if notice.is_refusal => (Tone::Bad, refusal()),
        (Severity::Warning, _) => (Tone::Caution, "The change adds a warning: ".into()),
    };
    Some(Consequence { tone, text: markup![opening, notice.message] })
}

fn more_pending_pods(sides: &Sides<'_>) -> Option<Consequence> {
    let pending = match InputTotals::of(sides.applied.facts()).pending? {
        0 => InputTotals::of(sides.after.facts()).pending?,
        pending => pending,
    };
    let earlier = InputTotals::of(sides.before.facts()).pending.unwrap_or(0);
    if pending <= earlier {
        return None;
    }
    let growth = if earlier > 0 { format!(", up from {earlier}") } else { String::new() };
    let text = markup![count(pending, "pod"), " will fit on no node and stay Pending", growth, "."];
    Some(Consequence { tone: Tone::Bad, text })
}

/// A quota that refused some pods already gets no new finding when it refuses more.
fn more_refused_pods(before: &Facts, after: &Facts, known: &[Consequence]) -> Option<Consequence> {
    let (earlier, refused) = (refused_pods(before), refused_pods(after));
    if refused <= earlier || known.iter().any(|consequence| consequence.tone == Tone::Bad) {
        return None;
    }
    let text = markup!["Kubernetes will refuse ", count(refused, "pod"), ", up from ", earlier, "."];
    Some(Consequence { tone: Tone::Bad, text })
}

fn refused_pods(facts: &Facts) -> u64 {
    facts.pods().iter().map(|pod| pod.count.new_pods().saturating_sub(pod.admitted)).sum()
}

fn unread_parts(sides: &Sides<'_>) -> Vec<Markup> {
    let mut parts = Vec::new();
    let [old_files, new_files] = sides.unread_files;
    for (subject, analysis, files) in [("baseline", sides.before, old_files), ("new YAML", sides.after, new_files)] {
        let has_gap = analysis.facts().inventory.diagnostics.iter().any(|diagnostic| diagnostic.is_gap);
        if has_gap || super::has_reading_error(analysis) || !files.is_empty() {
            parts.push(markup![
                "Part of the ",
                subject,
                " could not be read, so some objects or fields may be missing."
            ]);
        }
    }
    if sides.is_after_empty && !super::has_reading_error(sides.after) {
        parts.push("The new YAML has no Kubernetes object. Check the command that writes it.".into());
    }
    parts
}

/// An object that leaves the manifests stays in the cluster, unless something prunes it.
fn kept_live_objects(before: &Facts, after: &Facts) -> Option<Markup> {
    let kept: BTreeSet<_> = after.listed_pods().iter().filter(|pod| pod.workload.meta.live).map(identity).collect();
    let dropped = before.listed_pods().iter().filter(|pod| !pod.workload.meta.live && kept.contains(&identity(pod)));
    let names = listed(dropped.map(|pod| quoted(&before.inventory.unambiguous_name(&pod.workload))));
    if names.is_empty() {
        return None;
    }
    let effect = markup![
        "podcalc still counts the live pods, because they keep running after ",
        code("kubectl apply"),
        ". Helm, or pruning, would delete them."
    ];
    Some(markup!["The new manifests no longer have ", names, ". ", effect])
}

fn identity(pod: &Pod) -> (&str, &str, &str) {
    (&pod.workload.kind_name, pod.workload.namespace(), &pod.workload.meta.name)
}

fn unchecked_parts(facts: &Facts) -> Vec<Markup> {
    let mut parts = Vec::new();
    if facts.nodes.is_empty() {
        let quota = if facts.inventory.quotas.is_empty() { " or ResourceQuota" } else { "" };
        parts.push(markup!["Your YAML has no Node", quota, ", so podcalc cannot tell whether the cluster has room."]);
    }
    let mut unchecked = facts.listed_pods().iter().filter(|pod| !pod.workload.meta.live && pod.count.desired > 0);
    if !facts.nodes.is_empty()
        && let Some(pod) = unchecked.find(|pod| facts.has_unchecked_placement(pod))
    {
        let why = "They name a node or a scheduler that is not in your YAML, or depend on something such as a volume \
            claim or a scheduling gate.";
        parts.push(markup![
            "podcalc cannot check where the pods of ",
            quoted(&facts.inventory.unambiguous_name(&pod.workload)),
            " can run. ",
            why
        ]);
    } else if !facts.nodes.is_empty() && ClusterUsage::of(facts).unchecked > 0 {
        let unchecked = "podcalc cannot check everything that decides where the live pods run.";
        parts.push(markup![node_not_pasted(facts).unwrap_or(unchecked.into())]);
    }
    parts.extend(facts.unknowns.doubt(facts::Verdict::Any).map(|gap| what_is_missing(facts, gap)));
    if InputTotals::of(facts).assumes_classes {
        parts.push("Some pods name a PriorityClass or a RuntimeClass that is not in your YAML.".into());
    }
    parts
}
