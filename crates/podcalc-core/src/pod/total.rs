//! One side of one resource of a pod, with its derivation.
//!
//! total = (the pod-level amount, or else the largest phase of the pod's life) + overhead

use podcalc_yaml::Span;

use super::PodResourcesOptions;
use super::resize::{self, AmountSource};
use crate::model::{Amount, Origin, PodSpec, Role, Side};
use crate::quantity::{self, Quantity};

/// A stretch of the pod's life in which the same containers run.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    /// The place in `spec.containers` of the init container or sidecar that has just started. It is `None` once the
    /// app containers run.
    pub init_container: Option<usize>,
    /// `None` if no container of this phase names the resource.
    pub sum: Option<Quantity>,
}

/// A pod's request or limit for one resource, with everything that went into it.
#[derive(Clone, Debug)]
pub struct Total {
    /// What each of `spec.containers` counts for.
    pub terms: Vec<Option<Amount>>,
    /// One phase for each init container and sidecar, and a last one for the running pod.
    pub phases: Vec<Phase>,
    /// The phase with the largest sum. The running pod wins a tie.
    pub peak: Phase,
    /// The amount in `spec.resources`, which replaces the peak.
    pub pod_level: Option<Amount>,
    pub overhead: Option<Amount>,
    /// `None` if nothing that counts names the resource.
    pub quantity: Option<Quantity>,
}

impl Total {
    /// `PodRequests` or `PodLimits` for one resource.
    pub fn of(spec: &PodSpec, side: Side, resource: &str, options: PodResourcesOptions<'_>) -> Self {
        let (first, others) = AmountSource::to_compare(options);
        let mut largest = Self::from_source(spec, side, resource, options, first);
        for source in others {
            let total = Self::from_source(spec, side, resource, options, *source);
            if total.quantity > largest.quantity {
                largest = total;
            }
        }
        largest
    }

    fn from_source(
        spec: &PodSpec,
        side: Side,
        resource: &str,
        options: PodResourcesOptions<'_>,
        source: AmountSource,
    ) -> Self {
        let terms = container_terms(spec, side, resource, options, source);
        let (phases, peak) = aggregate_container_resources(spec, &terms);
        let pod_level = pod_level_amount(spec, side, resource, options);
        let without_overhead = quantity_of(&pod_level).or(peak.sum);

        // Overhead must not turn "no limit" into a limit.
        let takes_overhead = options.overhead && (side == Side::Requests || !is_unset(without_overhead));
        let overhead = if takes_overhead { spec.overhead.get(resource).cloned() } else { None };
        let quantity = add(without_overhead, quantity_of(&overhead));
        Self { terms, phases, peak, pod_level, overhead, quantity }
    }

    pub fn or_zero(&self) -> Quantity {
        self.quantity.unwrap_or_default()
    }

    /// The sum of the sidecars and the app containers.
    pub fn running(&self) -> Option<Quantity> {
        self.phases.last()?.sum
    }

    /// The part of a request that stays reserved while the pod runs, beyond what its running containers request.
    pub fn unclaimed(&self) -> Quantity {
        let reserved = quantity_of(&self.pod_level).or(self.peak.sum);
        reserved.unwrap_or_default() - self.running().unwrap_or_default()
    }

    /// The lines of the amounts that add up to the total.
    pub fn spans(&self, spec: &PodSpec) -> Vec<Span> {
        let mut amounts: Vec<&Amount> = match &self.pod_level {
            Some(pod_level) => vec![pod_level],
            None => self.peak.containers(spec).filter_map(|index| self.terms[index].as_ref()).collect(),
        };
        amounts.extend(&self.overhead);
        amounts.iter().map(|amount| amount.span).collect()
    }

    /// The places in `spec.containers` of those that keep the kubelet from limiting the pod as a whole.
    ///
    /// The kubelet judges an init container or a sidecar by the sum of its phase. One without a limit of its own
    /// therefore passes if an earlier sidecar has a limit.
    pub fn containers_without_limit(&self, spec: &PodSpec) -> Vec<usize> {
        let mut found = Vec::new();
        if !is_unset(quantity_of(&self.pod_level)) {
            return found;
        }
        for phase in &self.phases {
            if is_unset(phase.sum) {
                found.extend(phase.init_container);
            }
        }
        for (index, (container, term)) in spec.containers.iter().zip(&self.terms).enumerate() {
            if container.role == Role::App && is_unset(quantity_of(term)) {
                found.push(index);
            }
        }
        found
    }
}

impl Phase {
    fn new(init_container: Option<usize>, sum: Option<Quantity>) -> Self {
        Self { init_container, sum }
    }

    /// The places in `spec.containers` of those that run in this phase, in start order.
    pub fn containers(self, spec: &PodSpec) -> impl Iterator<Item = usize> {
        (0..spec.containers.len()).filter(move |index| self.runs(*index, spec.containers[*index].role))
    }

    fn runs(self, index: usize, role: Role) -> bool {
        match self.init_container {
            Some(started) => index == started || (index < started && role == Role::Sidecar),
            None => role != Role::Init,
        }
    }
}

fn container_terms(
    spec: &PodSpec,
    side: Side,
    resource: &str,
    options: PodResourcesOptions<'_>,
    source: AmountSource,
) -> Vec<Option<Amount>> {
    let mut terms = Vec::with_capacity(spec.containers.len());
    for container in &spec.containers {
        let mut term = resize::container_amount(container, side, resource, options, source);
        if term.is_none() {
            term = options.non_missing_request.map(|request| Amount::new(request, container.span, Origin::Injected));
        }
        terms.push(term);
    }
    terms
}

/// Sums each phase, and finds the largest. An init container runs beside the sidecars that started before it.
///
/// Upstream: `resource/helpers.go`.
#[doc(alias = "aggregateContainerResourcesByFn")]
fn aggregate_container_resources(spec: &PodSpec, terms: &[Option<Amount>]) -> (Vec<Phase>, Phase) {
    // A sum is spelled with the suffixes of its first term, so the order of these additions is upstream's.
    let mut running = None;
    for (container, term) in spec.containers.iter().zip(terms) {
        if container.role == Role::App {
            running = add(running, quantity_of(term));
        }
    }

    let mut phases = Vec::with_capacity(spec.containers.len());
    let mut sidecars = None;
    for (index, (container, term)) in spec.containers.iter().zip(terms).enumerate() {
        let own = quantity_of(term);
        match container.role {
            Role::Init => phases.push(Phase::new(Some(index), add(own, sidecars))),
            Role::Sidecar => {
                running = add(running, own);
                sidecars = add(sidecars, own);
                phases.push(Phase::new(Some(index), sidecars));
            }
            Role::App => {}
        }
    }

    let running = Phase::new(None, running);
    let mut peak = running;
    for phase in &phases {
        if phase.sum > peak.sum {
            peak = *phase;
        }
    }
    phases.push(running);
    (phases, peak)
}

fn pod_level_amount(spec: &PodSpec, side: Side, resource: &str, options: PodResourcesOptions<'_>) -> Option<Amount> {
    if !options.pod_level || !quantity::is_supported_pod_level_resource(resource) {
        return None;
    }
    let in_spec = spec.resources.as_ref()?.side(side).get(resource)?;
    Some(resize::effective_pod_level_resources(in_spec, side, resource, options))
}

fn quantity_of(amount: &Option<Amount>) -> Option<Quantity> {
    amount.as_ref().map(|amount| amount.quantity)
}

/// A limit of zero is no limit.
fn is_unset(limit: Option<Quantity>) -> bool {
    limit.is_none_or(Quantity::is_zero)
}

/// The sum of those that are there. Unlike a zero, `None` says that nobody named the resource.
fn add(a: Option<Quantity>, b: Option<Quantity>) -> Option<Quantity> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a + b),
        _ => a.or(b),
    }
}
