//! One workload: its heading, its cards and its four answers.

use podcalc_core::Analysis;
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::Role;
use podcalc_core::stages::quantity::{self, CPU, MEMORY};
use podcalc_yaml::{Markup, count, markup, quoted};
use serde::{Deserialize, Serialize};

use crate::breakdown::{Breakdown, ResourceBreakdown, breakdown};
use crate::cgroups::{Cgroups, cgroups};
use crate::fit::{Fit, fit};
use crate::origins::name_in_view;
use crate::qos::{Qos, qos};
use crate::{Context, Figure, Phrase, Tone, confirm};

/// The four answers for one workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub index: WorkloadId,
    pub kind: String,
    pub name: Phrase,
    /// Namespace and replicas, where they are worth saying.
    pub subtitle: String,
    pub refusal: Option<Refusal>,
    pub request: Card,
    pub limit: Card,
    pub cgroup: CgroupCard,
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

/// The limits that the kernel holds the first app container to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CgroupCard {
    pub container: String,
    /// Each file's name and its value.
    pub files: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub tone: Tone,
    pub headline: Markup,
    /// In the API server's own words.
    pub causes: Vec<Phrase>,
    /// The command that prints a class which should be pasted.
    pub command: Option<String>,
}

/// `node` names the node to show in detail. By default it is the pod's own, else the first.
pub fn explain(analysis: &Analysis, workload: WorkloadId, node: Option<&str>) -> Option<Explanation> {
    let context = Context::new(analysis);
    let pod = context.pods().get(workload.index())?;
    let chosen_node = node.and_then(|name| context.inventory.node_named(name));
    let node = context.assigned_node(pod).or(chosen_node).or(context.node_for_figures(pod));
    let breakdown = breakdown(context, pod, node);
    let cgroups = cgroups(context, workload, node);
    Some(Explanation {
        index: workload,
        kind: pod.workload.kind_name.to_string(),
        name: context.workload_name(workload),
        subtitle: subtitle(context, pod),
        refusal: refusal(context, pod),
        request: request_card(&breakdown),
        limit: limit_card(&breakdown),
        cgroup: cgroup_card(pod, &cgroups).unwrap_or_default(),
        breakdown,
        qos: qos(context, pod),
        cgroups,
        fit: crate::reported::overrule_fit(context, workload, fit(context, workload, chosen_node)),
    })
}

fn subtitle(context: Context<'_>, pod: &Pod) -> String {
    let mut parts = Vec::new();
    if let Some(namespace) = &pod.workload.meta.namespace {
        parts.push(format!("in {namespace}"));
    }
    let replicas = pod.count.desired;
    // A DaemonSet without nodes has no pods, though its manifest does not say so.
    let is_count_known = replicas > 0 || pod.workload.replicas == 0;
    if replicas != 1 && is_count_known {
        parts.push(format!("{}, with the figures of one", count(replicas, "pod")));
    }
    if let Some(injector) = pod.spec.containers.iter().find_map(|container| container.injector_title()) {
        parts.push(format!("with what {injector} adds"));
    }
    if context.unknowns.own_doubt(pod).is_some() {
        parts.push("read only in part, so its figures may change".into());
    }
    parts.join(" · ")
}

fn refusal(context: Context<'_>, pod: &Pod) -> Option<Refusal> {
    let first = pod.errors.first()?;
    let mut causes = Vec::new();
    for cause in &pod.errors {
        causes.push(context.phrase([cause.span].into_iter().chain(cause.policy), &cause.message));
    }
    let Some((kind, name)) = &first.missing_class else {
        let headline = "The API server would refuse this pod:".into();
        return Some(Refusal { tone: Tone::Bad, headline, causes, command: None });
    };
    let headline = markup!["Paste the ", kind, " ", quoted(name), " too. Without it, the API server says:"];
    Some(Refusal { tone: Tone::Caution, headline, causes, command: Some(confirm::class(*kind, name)) })
}

fn request_card(breakdown: &Breakdown) -> Card {
    let mut others = Vec::new();
    for each in breakdown.resources.iter().filter(|each| !quantity::is_cpu_or_memory(&each.resource)) {
        others.push(format!("{} {}", each.request.text, quantity::noun(&each.resource)));
    }
    Card {
        cpu: resource(breakdown, CPU).map(|cpu| cpu.request.clone()).unwrap_or_default(),
        memory: resource(breakdown, MEMORY).map(|memory| memory.request.clone()).unwrap_or_default(),
        note: others.join(", "),
    }
}

fn limit_card(breakdown: &Breakdown) -> Card {
    let unenforced: Vec<_> = breakdown.resources.iter().filter(|each| each.limits_differ).collect();
    let note = match unenforced[..] {
        [] => String::new(),
        [only] => format!("The pod as a whole has no {} cap", quantity::noun(&only.resource)),
        _ => "Counts towards quota, but does not cap the pod".into(),
    };
    Card {
        cpu: resource(breakdown, CPU).map(|cpu| cpu.accounted.clone()).unwrap_or_default(),
        memory: resource(breakdown, MEMORY).map(|memory| memory.accounted.clone()).unwrap_or_default(),
        note,
    }
}

fn cgroup_card(pod: &Pod, cgroups: &Cgroups) -> Option<CgroupCard> {
    const LIMIT_FILES: [&str; 4] = ["cpu.max", "memory.max", "cpu.cfs_quota_us", "memory.limit_in_bytes"];
    let index = pod.spec.containers.iter().position(|container| container.role == Role::App)?;
    let level = cgroups.levels.iter().find(|level| level.container == Some(index))?;
    let mut files = Vec::new();
    for file in level.files.iter().filter(|file| LIMIT_FILES.contains(&file.name.as_str())) {
        files.push((file.name.clone(), file.value.clone()?));
    }
    Some(CgroupCard { container: name_in_view(pod, &pod.spec.containers[index]).into(), files })
}

fn resource<'a>(breakdown: &'a Breakdown, name: &str) -> Option<&'a ResourceBreakdown> {
    breakdown.resources.iter().find(|each| each.resource == name)
}
