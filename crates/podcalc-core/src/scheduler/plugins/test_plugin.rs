//! A made-up plugin that is registered only in unit tests. It shows that one file and one line are enough.
//!
//! A pod with the label `licensed` needs one of the cluster's three licences. It cannot run on a node that is labelled
//! `offline`, and prefers the node whose `bandwidth` label is highest.

use podcalc_yaml::{code, markup};

use crate::ids::NodeId;
use crate::release::Features;
use crate::scheduler::framework::*;
use crate::scheduler::{ClusterState, Snapshot};

pub const PLUGIN: Registration = Registration::named("Licences").pre_filter(pre_filter).score_weight(5);

const LICENCES: u32 = 3;

#[derive(Clone, Default)]
struct LicencesInUse(u32);

struct Licences {
    in_use: u32,
}

fn pre_filter<'a>(handle: Handle<'a>, snapshot: &Snapshot) -> PluginState<'a> {
    if !handle.pod.labels().contains("licensed") {
        return None;
    }
    let in_use = snapshot.cluster_state.read::<LicencesInUse>().map_or(0, |licences| licences.0);
    Some(Box::new(Licences { in_use }))
}

impl Plugin for Licences {
    fn filter<'r>(&'r self, node: NodeRef<'r>, status: &mut Status<'r>) {
        if node.node.object.meta.labels.contains("offline") {
            status.reject(NoLicence::Offline);
        }
        if self.in_use >= LICENCES {
            status.reject(NoLicence::AllInUse);
        }
    }

    fn score(&self, node: NodeRef<'_>) -> i64 {
        let bandwidth = node.node.object.meta.labels.get("bandwidth");
        bandwidth.and_then(|value| value.parse().ok()).unwrap_or(0)
    }

    fn normalize_score(&self, scores: &mut [NodeScore]) {
        default_normalize_score(scores);
    }

    fn reserve(&mut self, _: NodeId, state: &mut ClusterState) {
        state.write(|licences: &mut LicencesInUse| licences.0 += 1);
    }

    fn unreserve(&mut self, _: NodeId, state: &mut ClusterState) {
        state.write(|licences: &mut LicencesInUse| licences.0 -= 1);
    }
}

enum NoLicence {
    Offline,
    AllInUse,
}

impl Reason for NoLicence {
    fn message(&self, _: &Features) -> String {
        match self {
            Self::Offline => "node(s) were offline".into(),
            Self::AllInUse => "node(s) got no licence".into(),
        }
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let text = match self {
            Self::Offline => "It cannot reach the licence server.",
            Self::AllInUse => "Every licence is in use.",
        };
        ReasonExplanation {
            text: text.into(),
            spans: vec![context.node.object.meta.labels_span],
            remedy: Remedy::NodeWith(markup!["a licence for ", code("licensed")]),
        }
    }

    fn is_permanent(&self) -> bool {
        matches!(self, Self::Offline)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::facts::{Advice, FitVerdict, NodeAdvice, NodeFitVerdict, PodFit, schedule_one};
    use crate::ids::{Id, WorkloadId};
    use crate::{Analysis, Analyzer, Options, Source};

    fn node(name: &str, labels: Value) -> Value {
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels},
            "status": {"allocatable": {"cpu": 4, "memory": "4Gi", "pods": 30}}})
    }

    fn licensed(kind: &str, replicas: Option<u32>) -> Value {
        let labels = json!({"licensed": "yes"});
        let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": "app"}]}});
        json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": kind.to_lowercase()},
            "spec": {"replicas": replicas, "selector": {"matchLabels": labels}, "template": pod}})
    }

    fn deployment(replicas: u32) -> Value {
        licensed("Deployment", Some(replicas))
    }

    fn slow_node() -> Value {
        node("slow", json!({"bandwidth": "10"}))
    }

    fn fast_node() -> Value {
        node("fast", json!({"bandwidth": "40"}))
    }

    fn analyze(objects: &[Value]) -> Analysis {
        let text = json!({"kind": "List", "items": objects}).to_string();
        Analyzer::default().analyze(&[Source::new(&text)], &Options::default())
    }

    fn first_workload() -> WorkloadId {
        WorkloadId::from_index(0)
    }

    #[test]
    fn its_reason_is_in_the_message_of_the_report() {
        let report = analyze(&[deployment(1), node("a", json!({"offline": "yes"}))]).report();
        let message = report.workloads[0].fit.as_ref().unwrap().message.as_deref().unwrap();
        assert!(message.starts_with("0/1 nodes are available: 1 node(s) were offline."), "{message}");
        assert!(message.ends_with("1 Preemption is not helpful for scheduling."), "{message}");
    }

    #[test]
    fn its_explanation_and_remedy_reach_the_fit_view() {
        let analysis = analyze(&[deployment(1), node("a", json!({"offline": "yes"}))]);
        let fit = PodFit::of(&analysis.facts, first_workload(), 1);
        assert_eq!(fit.verdict, FitVerdict::NeverFits);
        assert_eq!(fit.explained_nodes[0].verdict, NodeFitVerdict::RuledOut);
        assert_eq!(fit.explained_nodes[0].reasons[0].text.to_string(), "It cannot reach the licence server.");
        let Some(NodeAdvice::Add { needs, .. }) = Advice::of(&analysis.facts, first_workload()).on_nodes else {
            panic!("no node was advised");
        };
        assert_eq!(needs[0].to_string(), "a licence for `licensed`");
    }

    #[test]
    fn its_score_reaches_the_report_and_the_score_view() {
        let analysis = analyze(&[deployment(1), slow_node(), fast_node()]);
        let report = analysis.report();
        let fit = report.workloads[0].fit.as_ref().unwrap();
        assert_eq!((fit.scores["slow"]["Licences"], fit.scores["fast"]["Licences"]), (125, 500));
        assert_eq!(fit.best, ["fast"]);

        let result = schedule_one(&analysis.facts, first_workload()).unwrap();
        let comparison = result.compare_scores().unwrap();
        let deciding: Vec<_> = comparison.deciding.iter().map(|plugin| plugin.name).collect();
        assert_eq!((deciding, comparison.top_deciding_points), (vec!["Licences"], 500));
    }

    #[test]
    fn a_configuration_can_weigh_it_and_turn_its_filter_off() {
        let plugins = json!({"filter": {"disabled": [{"name": "Licences"}]},
            "score": {"enabled": [{"name": "Licences", "weight": 2}]}});
        let config = json!({"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "profiles": [{"plugins": plugins}]});
        let report = analyze(&[deployment(1), fast_node(), node("a", json!({"offline": "yes"})), config]).report();
        let fit = report.workloads[0].fit.as_ref().unwrap();
        assert_eq!(fit.feasible, ["a", "fast"]);
        assert_eq!(fit.scores["fast"]["Licences"], 200);
    }

    /// The plugin reads the licences only in PreFilter, so the fast path would place all five pods.
    #[test]
    fn a_plugin_that_promises_nothing_runs_anew_for_each_replica() {
        let analysis = analyze(&[deployment(5), slow_node(), fast_node()]);
        let counts = analysis.facts.placement.placement_counts[0];
        assert_eq!((counts.placed, counts.pending), (3, 2));
    }

    #[test]
    fn a_what_if_leaves_the_cluster_state_as_it_was() {
        let analysis = analyze(&[deployment(1), fast_node()]);
        let (scheduler, after) = (analysis.facts.scheduler(), &analysis.facts.placement.after);
        let mut what_if = after.clone();
        assert_eq!(scheduler.schedule_replicas(first_workload(), 10, &mut what_if), 2);
        let error = scheduler.schedule_pod(first_workload(), &what_if).fit_error.unwrap();
        assert_eq!(error.filter_summary().unwrap(), "1 node(s) got no licence");
        assert_eq!(scheduler.schedule_replicas(first_workload(), 10, &mut after.clone()), 2);
    }

    #[test]
    fn a_daemon_set_reserves_for_each_pod_and_is_not_in_its_own_way() {
        let mut objects = vec![licensed("DaemonSet", None), deployment(1)];
        objects.extend(["a", "b", "c", "d"].map(|name| node(name, json!({}))));
        let facts = analyze(&objects).facts;
        let counts = &facts.placement.placement_counts;
        assert_eq!((counts[0].placed, counts[0].pending, counts[1].pending), (3, 1, 1));
        assert_eq!(schedule_one(&facts, first_workload()).unwrap().feasible.len(), 4);
    }
}
