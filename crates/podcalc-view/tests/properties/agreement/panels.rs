//! The views of the whole input: quotas, nodes and the capacity plan.

use podcalc_core::report::{Plan, Quota, Report, Severity, Workload};
use podcalc_core::stages::quantity::{self, CPU, MEMORY};
use podcalc_view::{Cluster, Id, Panel, PanelKind, PlanView, Question, QuotaView, RolloutRow, Tone, WorkloadId};
use podcalc_yaml::{count, number};

use super::{Checker, amount};

pub fn check(checker: &Checker<'_>, report: &Report) {
    let Panel::Quota(quotas) = panel(checker, PanelKind::Quota) else { unreachable!() };
    checker.same("the number of quotas", quotas.quotas.len(), report.quotas.len());
    for (shown, reported) in quotas.quotas.iter().zip(&report.quotas) {
        check_quota(checker, shown, reported);
    }
    for row in &quotas.workloads {
        check_rollout(checker, row, &report.workloads[row.workload]);
    }

    check_rollouts(checker, report);

    if !report.nodes.is_empty() {
        let Panel::Cluster(cluster) = panel(checker, PanelKind::Cluster) else { unreachable!() };
        check_cluster(checker, &cluster, report);
    }

    if let Some(capacity) = &report.capacity {
        let Panel::Capacity(shown) = panel(checker, PanelKind::Capacity) else { unreachable!() };
        check_plan(checker, shown.plan.as_ref().unwrap(), &capacity.plan);
        let choices = shown.cost.best_types.iter().flat_map(|best| best.section.table.iter().skip(1));
        let rows: Vec<_> = choices.collect();
        checker.same("whether every alternative has a row", rows.len() >= capacity.alternatives.len(), true);
        for (row, reported) in rows.iter().zip(&capacity.alternatives) {
            checker.same("an alternative's type", row[0].split(' ').nth(1), Some(reported.name.as_str()));
            checker.same("an alternative's nodes", row[2].split(' ').next(), Some(reported.nodes.to_string().as_str()));
            checker.same("an alternative's waste", &row[4], &format!("{}%", reported.waste_percent));
        }
    }
}

fn panel(checker: &Checker<'_>, kind: PanelKind) -> Panel {
    let question = Question { panel: Some(kind), ..Question::default() };
    let panel = podcalc_view::panel(checker.analysis, &question, None).unwrap();
    checker.has_typed_markup(&panel);
    panel
}

fn check_quota(checker: &Checker<'_>, shown: &QuotaView, reported: &Quota) {
    let mut is_ever_over = false;
    for key in &shown.keys {
        let resource = key.key.trim_start_matches("requests.").trim_start_matches("limits.");
        let hard = amount(&reported.hard, &key.key);
        checker.same_amount("the quota", resource, &key.hard, hard);
        for bar in &key.bars {
            let demands = match bar.label.as_str() {
                "steady state" => &reported.steady,
                "rollout peak" => &reported.rollout_peak,
                _ => reported.autoscaled.as_ref().unwrap(),
            };
            let demand = amount(demands, &key.key);
            checker.same_amount(&bar.label, resource, &bar.amount, demand);
            checker.same("whether a bar is over", bar.is_over, demand > hard);
            is_ever_over |= demand > hard;
        }
    }
    let is_unknown = shown.verdict.starts_with("podcalc cannot tell");
    assert!(!is_unknown || checker.has_gap(), "{}", checker.input);
    if shown.verdict.starts_with("The cluster reported") {
        let has_refused = checker.analysis.findings().iter().any(|finding| finding.rule.name == "failed-create");
        return checker.same("whether the cluster overrules the quota", (has_refused, shown.tone), (true, Tone::Bad));
    }
    if shown.verdict.contains("for the admitted pods") {
        let has_refused = checker.analysis.facts().pods().iter().any(|pod| pod.admitted < pod.count.new_pods());
        return checker.same(
            "a quota beside refused pods",
            (is_ever_over, has_refused, shown.tone),
            (false, true, Tone::Plain),
        );
    }
    checker.same("whether the quota is large enough", shown.tone == Tone::Good, !is_ever_over && !is_unknown);
}

fn check_rollout(checker: &Checker<'_>, row: &RolloutRow, workload: &Workload) {
    let admitted = format!("{} of {}", workload.admission.admitted_replicas, count(workload.replicas, "pod"));
    checker.same("admitted replicas", &row.admitted, &admitted);
    let Some(rollout) = &workload.rollout else { return };
    let bounds = format!("maxSurge {}, maxUnavailable {}", rollout.max_surge, rollout.max_unavailable);
    checker.same("the rollout's bounds", &row.bounds, &bounds);
    if !row.pace.starts_with("cannot be checked") {
        checker.same(
            "whether the rollout stalls",
            ["stalls", "may not complete"].contains(&&*row.pace),
            !rollout.completes,
        );
    }
}

fn check_rollouts(checker: &Checker<'_>, report: &Report) {
    for (id, workload) in WorkloadId::enumerate(&report.workloads) {
        let Some(rollout) = &workload.rollout else { continue };
        let question = Question { panel: Some(PanelKind::Rollouts), workload: Some(id), ..Question::default() };
        let Some(Panel::Rollouts(view)) = podcalc_view::panel(checker.analysis, &question, None) else {
            unreachable!()
        };
        checker.has_typed_markup(&view);
        let verdict = view.sections[0].lead.text.to_string();
        checker.same("whether the rollout completes", verdict.starts_with("The rollout completes"), rollout.completes);
    }
}

fn check_cluster(checker: &Checker<'_>, cluster: &Cluster, report: &Report) {
    let pending = report.totals.pending.unwrap();
    // A pod that the kubelet fails is neither placed nor Pending.
    if report.findings.iter().any(|finding| finding.rule == "kubelet-refuses") {
        return checker.same("the tone", cluster.tone, Tone::Bad);
    }
    let fits = cluster.tone <= Tone::Good || (checker.has_gap() && cluster.headline.starts_with("podcalc placed"));
    let is_reported_pending = report.findings.iter().any(|finding| match &*finding.rule {
        "failed-scheduling" => finding.severity == Severity::Error,
        "unhealthy-pod" => finding.message.contains("`Pending`"),
        _ => false,
    });
    checker.same("whether everything fits", fits, pending == 0 && !is_reported_pending);
    let first_sentence = cluster.headline.split(". ").next().unwrap();
    if let Some((placed, rest)) = first_sentence.split_once(" of ") {
        let all_pods = format!("{} pod", number(placed.parse::<i128>().unwrap() + i128::from(pending)));
        checker.same(&format!("whether \"{}\" has {all_pods}s", cluster.headline), rest.starts_with(&all_pods), true);
    }
    checker.same("the number of nodes", cluster.nodes.len() + cluster.unlisted_nodes, report.nodes.len());
    for shown in &cluster.nodes {
        let node = report.nodes.iter().find(|node| node.name == shown.name.text.to_string()).unwrap();
        for resource in [CPU, MEMORY] {
            let Some(bar) = shown.bars.iter().find(|bar| bar.title == quantity::title(resource)) else { continue };
            let (_, allocatable) = bar.caption.split(", limits").next().unwrap().split_once(" of ").unwrap();
            let reported = amount(&node.allocatable, resource);
            // The report spells an amount anew, so it may be in the other family of units.
            let spellings = [quantity::Format::BinarySI, quantity::Format::DecimalSI]
                .map(|format| quantity::say(resource, reported.in_format(format)));
            checker.same(
                &format!("whether {allocatable} is allocatable"),
                true,
                spellings.contains(&allocatable.into()),
            );
        }
    }
}

fn check_plan(checker: &Checker<'_>, shown: &PlanView, reported: &Plan) {
    checker.same("the plan", (&shown.name, shown.nodes), (&reported.name, reported.nodes));
    checker.same("the waste", shown.waste_percent, reported.waste_percent.into());
    checker.same("the misfits", shown.misfits, reported.misfits.len());
}
