//! NodeResourcesFit: a pod fits if each request is at most allocatable - requested. Usage plays no part.
//!
//! score = the weighted mean, over the resources, of the share that is left free (LeastAllocated), of the share that
//! is requested (MostAllocated), or of a curve over that share (RequestedToCapacityRatio)
//!
//! Upstream: `pkg/scheduler/framework/plugins/noderesources/`, in `fit.go` unless another file is named.

use podcalc_yaml::{Markup, Span, listed, markup, quoted};

use crate::ids::NodeId;
use crate::model::{NodeResourcesFitArgs, ScoringStrategy, ShapePoint, Side};
use crate::node::Node;
use crate::pod::Total;
use crate::quantity::{self, PODS, say, say_with_noun};
use crate::release::Features;
use crate::scheduler::framework::*;
use crate::scheduler::resources::{Request, calculate_pod_resource_request, compute_pod_resource_request};
use crate::scheduler::{ResourceFit, Snapshot};

pub const PLUGIN: Registration = Registration::named("NodeResourcesFit").pre_filter(pre_filter).score_weight(1);

/// A shape in a configuration scores out of this.
const MAX_CUSTOM_PRIORITY_SCORE: i64 = 10;

struct NodeResourcesFit<'a> {
    filtered: Vec<Request<'a>>,
    scored: Vec<WeightedRequest<'a>>,
    strategy: &'a ScoringStrategy,
}

struct WeightedRequest<'a> {
    request: Request<'a>,
    weight: i64,
}

fn pre_filter<'a>(handle: Handle<'a>, _: &Snapshot) -> PluginState<'a> {
    let args = &handle.profile.node_resources_fit;
    let mut filtered = compute_pod_resource_request(handle.pod);
    filtered.retain(|request| !is_ignored(args, request.resource.name));

    let mut scored = Vec::new();
    for resource in args.resources.iter().filter(|_| !handle.only_filters) {
        let request = calculate_pod_resource_request(handle.pod, &resource.name, handle.scheduler.features);
        if request.is_scored() {
            scored.push(WeightedRequest { request, weight: resource.weight });
        }
    }
    Some(Box::new(NodeResourcesFit { filtered, scored, strategy: &args.strategy }))
}

/// Only an extended resource can be ignored.
fn is_ignored(args: &NodeResourcesFitArgs, resource: &str) -> bool {
    if quantity::is_native_resource(resource) {
        return false;
    }
    args.ignored_resources.iter().any(|name| &**name == resource)
        || args.ignored_resource_groups.iter().any(|name| Some(&**name) == group_of(resource))
}

/// `nvidia.com` for `nvidia.com/gpu`.
fn group_of(resource: &str) -> Option<&str> {
    let (group, _) = resource.split_once('/')?;
    Some(group)
}

impl Plugin for NodeResourcesFit<'_> {
    fn filter<'r>(&'r self, node: NodeRef<'r>, status: &mut Status<'r>) {
        for request in &self.filtered {
            if !fits_request(request, node) {
                status.reject(InsufficientResource { request, node });
            }
        }
    }

    /// This runs for every pod on every node, and the code that gives a reason would keep `filter` from being inlined.
    fn filter_each(&self, all: AllNodes<'_>, nodes: &mut Vec<NodeId>) {
        nodes.retain(|node| self.filtered.iter().all(|request| fits_request(request, all.get(*node))));
    }

    fn room(&self, NodeRef { node, info, .. }: NodeRef<'_>) -> Option<Room> {
        let fits = self.filtered.iter().map(|request| request.on_node(node, info));
        let tightest = fits.min_by_key(|fit| (fit.copies(), quantity::reading_order(fit.resource)))?;
        let verb = if tightest.resource == PODS { " run out" } else { " runs out" };
        Some(Room { pods: tightest.copies(), then: markup![quantity::noun(tightest.resource), verb] })
    }

    fn reports_every_reason(&self) -> bool {
        true
    }

    #[doc(alias = "leastResourceScorer", alias = "mostResourceScorer", alias = "requestedToCapacityRatioScorer")]
    #[inline(always)]
    fn score(&self, NodeRef { node, info, .. }: NodeRef<'_>) -> i64 {
        let follows_shape = matches!(self.strategy, ScoringStrategy::RequestedToCapacityRatio(_));
        let mut sum: i64 = 0;
        let mut weights = 0;
        for WeightedRequest { request, weight } in &self.scored {
            let capacity = node.allocatable_units.get(request.resource);
            if capacity <= 0 {
                continue;
            }
            let requested = info.non_zero_requested.get(request.resource).saturating_add(request.amount);
            let score = resource_score(self.strategy, requested.clamp(0, capacity), capacity);
            // Only RequestedToCapacityRatio leaves a score of zero out of the mean, and rounds to the nearest.
            if follows_shape && score == 0 {
                continue;
            }
            sum = sum.saturating_add(score.saturating_mul(*weight));
            weights += weight;
        }
        let rounding = if follows_shape { weights / 2 } else { 0 };
        let sum = sum.saturating_add(rounding);
        // The default profile's weights need no slow division.
        if weights == 2 { sum / 2 } else { sum.checked_div(weights).unwrap_or(0) }
    }

    fn score_packed(&self, nodes: &PackedNodes, weight: i64, totals: &mut [i64]) -> bool {
        let Some([cpu, memory]) = self.scored_as_by_default() else { return false };
        for (run, [allocatable_cpu, allocatable_memory]) in &nodes.runs_of_one_size {
            let (cpu, memory) = (Percent::new(cpu, *allocatable_cpu), Percent::new(memory, *allocatable_memory));
            add_scores(&mut totals[run.clone()], weight, &nodes.unrequested[run.clone()], |[cpu_left, memory_left]| {
                (cpu_left.minus(cpu) + memory_left.minus(memory)) / 2
            });
        }
        true
    }

    fn fast_path(&self) -> FastPath {
        FastPath::PerNode
    }

    fn sign_pod(&self, signature: &mut PodSignature) -> bool {
        signature.add(self.filtered.len());
        for request in self.filtered.iter().chain(self.scored.iter().map(|scored| &scored.request)) {
            signature.add(request.resource.name);
            signature.add(request.amount);
        }
        true
    }
}

impl NodeResourcesFit<'_> {
    /// The pod's CPU and memory, if the score is the plain mean of LeastAllocated for those two.
    fn scored_as_by_default(&self) -> Option<[i64; 2]> {
        let (ScoringStrategy::LeastAllocated, [cpu, memory]) = (self.strategy, &self.scored[..]) else { return None };
        if cpu.weight != memory.weight {
            return None;
        }
        PackedNodes::pair(&cpu.request, &memory.request)
    }
}

#[doc(alias = "fitsRequest")]
#[inline]
fn fits_request(request: &Request<'_>, NodeRef { node, info, .. }: NodeRef<'_>) -> bool {
    let free = node.allocatable_units.get(request.resource).saturating_sub(info.requested.get(request.resource));
    request.amount <= free
}

/// `requested` is between zero and `capacity`.
#[inline(always)]
fn resource_score(strategy: &ScoringStrategy, requested: i64, capacity: i64) -> i64 {
    match strategy {
        ScoringStrategy::LeastAllocated => least_requested_score(requested, capacity),
        ScoringStrategy::MostAllocated => most_requested_score(requested, capacity),
        ScoringStrategy::RequestedToCapacityRatio(shape) => broken_linear_function(shape, percent(requested, capacity)),
    }
}

/// Upstream: `least_allocated.go`.
#[doc(alias = "leastRequestedScore")]
fn least_requested_score(requested: i64, capacity: i64) -> i64 {
    percent(capacity - requested, capacity)
}

/// Upstream: `most_allocated.go`.
#[doc(alias = "mostRequestedScore")]
fn most_requested_score(requested: i64, capacity: i64) -> i64 {
    percent(requested, capacity)
}

fn percent(part: i64, whole: i64) -> i64 {
    match part.checked_mul(100) {
        Some(scaled) => scaled / whole,
        None => part / (whole / 100),
    }
}

/// Joins the shape's points with straight lines, and is level beyond its ends.
/// Upstream: `pkg/scheduler/framework/plugins/helper/shape_score.go`.
#[doc(alias = "BuildBrokenLinearFunction")]
fn broken_linear_function(shape: &[ShapePoint], utilization: i64) -> i64 {
    const SCALE: i64 = MAX_NODE_SCORE / MAX_CUSTOM_PRIORITY_SCORE;
    let Some(next) = shape.iter().position(|point| utilization <= point.utilization) else {
        return shape.last().map_or(0, |last| last.score * SCALE);
    };
    if next == 0 {
        return shape[0].score * SCALE;
    }
    let (from, to) = (&shape[next - 1], &shape[next]);
    let rise = (to.score - from.score) * SCALE;
    from.score * SCALE + rise * (utilization - from.utilization) / (to.utilization - from.utilization)
}

struct InsufficientResource<'a> {
    request: &'a Request<'a>,
    node: NodeRef<'a>,
}

impl InsufficientResource<'_> {
    fn fit(&self) -> ResourceFit<'_> {
        self.request.on_node(self.node.node, self.node.info)
    }
}

impl Reason for InsufficientResource<'_> {
    fn message(&self, _: &Features) -> String {
        match self.request.resource.name {
            PODS => "Too many pods".into(),
            resource => format!("Insufficient {resource}"),
        }
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let fit = self.fit();
        ReasonExplanation {
            text: describe_shortfall(&fit, context.node),
            spans: request_and_allocatable_spans(fit.resource, context),
            remedy: Remedy::NodeWith(need(&fit)),
        }
    }

    fn is_permanent(&self) -> bool {
        self.fit().never_fits()
    }

    fn is_unresolvable(&self, features: &Features) -> bool {
        features.oversized_pod_is_unresolvable && self.is_permanent()
    }

    fn shortfall(&self) -> Option<ResourceFit<'_>> {
        Some(self.fit())
    }
}

fn describe_shortfall(fit: &ResourceFit<'_>, node: &Node) -> Markup {
    let resource = fit.resource;
    let noun = quantity::noun(resource);
    if resource == PODS {
        return markup!["All ", say(resource, fit.allocatable), " of the node's pod slots are taken."];
    }
    if fit.allocatable.is_zero() {
        let similar = resources_of_same_group(resource, node);
        let only = if similar.is_empty() { "" } else { ", only " };
        return markup!["The node has no ", noun, only, similar, "."];
    }
    if fit.never_fits() {
        return markup![
            "The pod requests ",
            say_with_noun(resource, fit.needed - fit.allocatable),
            " more than the node has, even when empty."
        ];
    }
    markup!["The pod requests ", say_with_noun(resource, fit.needed - fit.free()), " more than the node has free."]
}

/// These are worth naming, because the usual mistake is a MIG profile of another card or the other naming strategy.
fn resources_of_same_group(resource: &str, node: &Node) -> Markup {
    let Some(group) = group_of(resource) else { return Markup::default() };
    let mut names = Vec::new();
    for (name, offered) in node.resources.iter() {
        if offered.allocatable.is_positive() && group_of(name) == Some(group) {
            names.push(quoted(name));
        }
    }
    listed(names)
}

fn request_and_allocatable_spans(resource: &str, context: ExplainContext<'_>) -> Vec<Span> {
    let pod = context.pod;
    let mut spans = if resource == PODS {
        vec![pod.workload.meta.span]
    } else {
        Total::of(&pod.spec, Side::Requests, resource, pod.resources_options(context.scheduler.features))
            .spans(&pod.spec)
    };
    if let Some(offered) = context.node.resources.get(resource) {
        spans.extend(offered.allocatable_span.or(offered.capacity_span));
    }
    spans
}

fn need(fit: &ResourceFit<'_>) -> Markup {
    if fit.resource == PODS {
        return "a free pod slot".into();
    }
    markup![say_with_noun(fit.resource, fit.needed), " free"]
}
