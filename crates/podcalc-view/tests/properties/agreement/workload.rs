//! The four answers for one workload.

use podcalc_core::report::{self, Cgroup, Node, Report, Workload};
use podcalc_core::stages::quantity::{self, CPU, MEMORY, Quantity};
use podcalc_view::{Breakdown, CgroupLevel, Cgroups, Explanation, Fit, Id, Scores, Tone, WorkloadId};

use super::{Checker, amount};

pub fn check(checker: &Checker<'_>, report: &Report) {
    for (id, workload) in WorkloadId::enumerate(&report.workloads) {
        let explanation = podcalc_view::explain(checker.analysis, id, None).unwrap();
        checker.has_typed_markup(&explanation);
        check_cards(checker, &explanation, workload);
        check_breakdown(checker, &explanation.breakdown, workload);
        check_cgroups(checker, &explanation.cgroups, workload);
        check_node_detail(checker, &explanation.fit, workload, &report.nodes);
        match &workload.fit {
            Some(fit) if !report.nodes.is_empty() => check_fit(checker, &explanation.fit, fit, workload),
            _ => checker.same("the tone without a verdict", explanation.fit.tone == Tone::Good, false),
        }
    }
}

fn check_cards(checker: &Checker<'_>, explanation: &Explanation, workload: &Workload) {
    for (card, reported) in [(&explanation.request, &workload.requests), (&explanation.limit, &workload.limits)] {
        checker.same_amount("a card", CPU, &card.cpu, amount(reported, CPU));
        checker.same_amount("a card", MEMORY, &card.memory, amount(reported, MEMORY));
    }
    checker.same("the QoS class", explanation.qos.class, workload.qos_class);
    let causes = explanation.refusal.iter().flat_map(|refusal| &refusal.causes);
    let causes: Vec<String> = causes.map(|cause| cause.text.to_string()).collect();
    checker.same("the API server's errors", &causes, &workload.admission.errors);
}

fn check_breakdown(checker: &Checker<'_>, breakdown: &Breakdown, workload: &Workload) {
    for shown in &breakdown.resources {
        let resource = &shown.resource;
        checker.same_amount("the request", resource, &shown.request, amount(&workload.requests, resource));
        checker.same_amount("the limit", resource, &shown.accounted, amount(&workload.limits, resource));
        if quantity::is_cpu_or_memory(resource) {
            let enforced = amount(&workload.enforced_limits, resource);
            checker.same_amount("the enforced limit", resource, &shown.enforced, enforced);
        }
    }
    for (resource, _) in workload.requests.iter() {
        let is_shown = breakdown.resources.iter().any(|shown| shown.resource == resource);
        checker.same(&format!("whether {resource} is there"), is_shown, true);
    }
    for value in &breakdown.values {
        let Some(container) = value.container.map(|index| &workload.containers[index]) else { continue };
        let (side, resource) = value.field.split_once('.').unwrap();
        let reported = if side == "requests" { &container.requests } else { &container.limits };
        checker.same_amount(&value.field, resource, &value.amount, amount(reported, resource));
    }
}

fn check_cgroups(checker: &Checker<'_>, cgroups: &Cgroups, workload: &Workload) {
    let own: Vec<_> = cgroups.levels.iter().filter(|level| level.is_own).collect();
    checker.same("the number of cgroups", own.len(), workload.containers.len() + 1);
    checker.same("the pod's path", own[0].path.ends_with(&workload.cgroup.path), true);
    check_files(checker, own[0], &workload.cgroup);
    for (level, container) in own[1..].iter().zip(&workload.containers) {
        check_files(checker, level, &container.cgroup);
        let reported = container.oom_score_adj.map(|score| score.to_string());
        checker.same("oom_score_adj", file(level, "oom_score_adj"), reported.as_deref());
    }
}

fn check_files(checker: &Checker<'_>, level: &CgroupLevel, reported: &Cgroup) {
    let shown_names = level.files.iter().map(|file| file.name.as_str()).filter(|name| *name != "oom_score_adj");
    for name in shown_names.chain(reported.files.iter().map(|(name, _)| name)) {
        checker.same(name, file(level, name), reported.files.get(name));
    }
}

fn file<'a>(level: &'a CgroupLevel, name: &str) -> Option<&'a str> {
    level.files.iter().find(|file| file.name == name)?.value.as_deref()
}

fn check_fit(checker: &Checker<'_>, shown: &Fit, reported: &report::Fit, workload: &Workload) {
    checker.same("the scheduler's message", &shown.message, &reported.message);
    let (placed, pending) = (workload.placement.placed, workload.placement.pending);
    let has_a_node = pending == 0 && (placed > 0 || !reported.feasible.is_empty());
    let is_good = shown.tone == Tone::Good || shown.verdict == "May fit";
    let counts_replicas = shown.verdict.ends_with(" placed");
    if shown.verdict.starts_with("Reported ") {
        let has_reported_fault = checker.analysis.findings().iter().any(|finding| finding.rule.is_reported());
        checker.same("whether the cluster overrules the fit", (has_reported_fault, shown.tone), (true, Tone::Bad));
    } else if shown.verdict == "Refused" {
        // The report still works out the pods of a manifest that cannot be applied.
        let apply_fails = checker.analysis.findings().iter().any(|finding| finding.rule.name == "apply-fails");
        checker.same("whether pods reach the scheduler", placed + pending > 0 && !apply_fails, false);
        checker.same("the tone of a refusal", shown.tone, Tone::Bad);
    } else if is_good || !counts_replicas {
        checker.same("whether it fits", is_good, has_a_node);
    }
    if counts_replicas {
        checker.same("the replicas that are placed", shown.verdict.starts_with(&format!("{placed} of ")), true);
    }
    checker.same(
        "whether it preempts",
        shown.verdict == "Preempts",
        reported.preemption.is_some() && placed == 0 && shown.verdict != "Refused",
    );
    for node in &shown.nodes {
        let is_feasible = reported.feasible.iter().any(|name| node.name.text.to_string() == *name);
        checker.same("whether a node is feasible", node.tone == Tone::Good || node.verdict == "May fit", is_feasible);
    }
    if let Some(scores) = &shown.scores {
        check_scores(checker, scores, reported);
    }
}

fn check_scores(checker: &Checker<'_>, scores: &Scores, reported: &report::Fit) {
    for bar in &scores.bars {
        let by_plugin = &reported.scores[&bar.node];
        checker.same("a node's score", bar.total, by_plugin.values().sum());
        checker.same("whether a node is best", !bar.mark.is_empty(), reported.best.contains(&bar.node));
        for ((_, plugin), (points, _)) in scores.plugins.iter().zip(&bar.parts) {
            checker.same(plugin, *points, by_plugin.get(plugin.as_str()).copied().unwrap_or_default());
        }
    }
}

fn check_node_detail(checker: &Checker<'_>, fit: &Fit, workload: &Workload, nodes: &[Node]) {
    let Some(detail) = &fit.detail else { return };
    let mut named = nodes.iter().filter(|node| node.name == detail.name);
    let (Some(node), None) = (named.next(), named.next()) else { return };
    for resource in [CPU, MEMORY] {
        let waterfalls = detail.waterfalls.iter().filter(|waterfall| waterfall.title == quantity::title(resource));
        for row in waterfalls.flat_map(|waterfall| &waterfall.rows) {
            let reported = match row.label.as_str() {
                "Capacity" => amount(&node.capacity, resource),
                "Allocatable" => amount(&node.allocatable, resource),
                "this pod" if resource == CPU => amount(&workload.requests, CPU),
                // The scheduler rounds memory up to a whole byte.
                "this pod" => Quantity::from_milli(amount(&workload.requests, MEMORY).value() * 1000),
                _ => continue,
            };
            checker.same_amount(&row.label, resource, &row.amount, reported);
        }
    }
}
