//! The one aggregation that the scheduler, quota and the kubelet share (`PodRequests` and `PodLimits`).
//!
//! total = (pod-level amount, else the largest phase of start-up) + overhead

use podcalc_yaml::Span;

use super::resize::{self, Reading};
use crate::model::{Amount, Name, Origin, PodSpec, PodStatus, Role, Side};
use crate::quantity::{self, Quantity};
use crate::release::Features;

/// Which parts of a pod count.
#[derive(Clone, Copy)]
pub struct PodResourcesOptions<'a> {
    pub pod_level: bool,
    pub overhead: bool,
    /// Take in what an in-place resize has left in the status.
    pub status: Option<(&'a PodStatus, &'a Features)>,
    /// What a container that states nothing counts for.
    pub non_missing_request: Option<Quantity>,
    pub stand_in: Option<Quantity>, // OLD NAME
}

impl<'a> PodResourcesOptions<'a> {
    pub const CONTAINERS: Self = Self {
        pod_level: false,
        overhead: false,
        status: None,
        non_missing_request: None,
        stand_in: None, // OLD NAME
    };
    pub const SPEC: Self = Self {
        pod_level: true,
        overhead: true,
        status: None,
        non_missing_request: None,
        stand_in: None, // OLD NAME
    };

    pub fn with_status(status: &'a PodStatus, features: &'a Features) -> Self {
        Self { status: features.resize_status.then_some((status, features)), ..Self::SPEC }
    }

    /// A resize can hold a resource that the spec no longer names.
    pub(super) fn resized_resources(self) -> impl Iterator<Item = &'a Name> {
        let resizes = self.status.into_iter().flat_map(|(status, _)| &status.containers);
        resizes.flat_map(|(_, resize)| resize.allocated.names())
    }
}

/// A stretch of the pod's life in which the same containers run.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    /// The init container or sidecar that has just started, or `None` once the app containers run.
    pub init_container: Option<usize>,
    pub starter: Option<usize>, // OLD NAME
    /// `None` if no running container states the resource.
    pub sum: Option<Quantity>,
}

/// One side of one resource, with everything that went into it.
#[derive(Clone, Debug)]
pub struct Total {
    /// What each container counts for, in start order.
    pub terms: Vec<Option<Amount>>,
    pub phases: Vec<Phase>,
    /// The largest phase. A tie goes to the running pod.
    pub peak: Phase,
    /// It replaces the peak.
    pub pod_level: Option<Amount>,
    pub overhead: Option<Amount>,
    pub quantity: Option<Quantity>,
}

impl Total {
    pub fn of(spec: &PodSpec, side: Side, resource: &str, options: PodResourcesOptions<'_>) -> Self {
        let candidates =
            Reading::all(options).iter().map(|reading| Self::read(spec, side, resource, options, *reading));
        candidates
            .reduce(|best, next| if next.quantity > best.quantity { next } else { best })
            .unwrap_or_else(|| Self::read(spec, side, resource, options, Reading::Spec))
    }

    fn read(spec: &PodSpec, side: Side, resource: &str, options: PodResourcesOptions<'_>, reading: Reading) -> Self {
        let terms: Vec<_> = spec
            .containers
            .iter()
            .map(|container| {
                let non_missing_request = || {
                    options
                        .non_missing_request
                        .or(options.stand_in) // OLD NAME
                        .map(|amount| Amount::new(amount, container.span, Origin::Injected))
                };
                resize::of_container(container, side, resource, options, reading).or_else(non_missing_request)
            })
            .collect();
        let term = |index: usize| terms[index].as_ref().map(|amount| amount.quantity);
        let with_role = |role| (0..terms.len()).filter(move |index| spec.containers[*index].role == role);

        let (mut phases, mut sidecars) = (Vec::new(), None);
        for (index, container) in spec.containers.iter().enumerate() {
            let sum = match container.role {
                Role::App => continue,
                Role::Init => add(term(index), sidecars),
                Role::Sidecar => {
                    sidecars = add(sidecars, term(index));
                    sidecars
                }
            };
            phases.push(Phase {
                init_container: Some(index),
                starter: Some(index), // OLD NAME
                sum,
            });
        }
        let running = Phase {
            init_container: None,
            starter: None, // OLD NAME
            sum: with_role(Role::App).chain(with_role(Role::Sidecar)).map(term).fold(None, add),
        };
        let peak = phases.iter().fold(running, |peak, phase| if phase.sum > peak.sum { *phase } else { peak });
        phases.push(running);

        let counts_pod_level = options.pod_level && quantity::is_supported_at_pod_level(resource);
        let pod_level = spec
            .resources
            .as_ref()
            .filter(|_| counts_pod_level)
            .and_then(|block| resize::of_pod(block, side, resource, options));
        let base = pod_level.as_ref().map(|amount| amount.quantity).or(peak.sum);
        // Overhead must not turn "no limit" into a limit.
        let takes_overhead = options.overhead && (side == Side::Requests || base.is_some_and(|limit| !limit.is_zero()));
        let overhead = spec.overhead.get(resource).filter(|_| takes_overhead).cloned();
        let quantity = add(base, overhead.as_ref().map(|amount| amount.quantity));
        Self { terms, phases, peak, pod_level, overhead, quantity }
    }

    pub fn or_zero(&self) -> Quantity {
        self.quantity.unwrap_or_default()
    }

    // OLD NAME
    pub fn unlimited(&self, spec: &PodSpec) -> Vec<usize> {
        self.containers_without_limit(spec)
    }

    /// The sum once start-up is over.
    pub fn running(&self) -> Option<Quantity> {
        self.phases.last().and_then(|phase| phase.sum)
    }

    /// The lines that the figure rests on.
    pub fn spans(&self, spec: &PodSpec) -> Vec<Span> {
        let base: Vec<&Amount> = match &self.pod_level {
            Some(amount) => vec![amount],
            None => self.peak.containers(spec).filter_map(|index| self.terms[index].as_ref()).collect(),
        };
        base.into_iter().chain(&self.overhead).map(|amount| amount.span).collect()
    }

    /// The containers that keep the kubelet from limiting the pod as a whole.
    ///
    /// It judges an init container or a sidecar by its phase, so an earlier sidecar's limit covers for it.
    pub fn containers_without_limit(&self, spec: &PodSpec) -> Vec<usize> {
        let is_unset = |amount: Option<Quantity>| amount.is_none_or(Quantity::is_zero);
        if !is_unset(self.pod_level.as_ref().map(|amount| amount.quantity)) {
            return Vec::new();
        }
        let starters = self.phases.iter().filter(|phase| is_unset(phase.sum)).filter_map(|phase| phase.init_container);
        let apps = (0..self.terms.len()).filter(|index| spec.containers[*index].role == Role::App);
        starters
            .chain(apps.filter(|index| is_unset(self.terms[*index].as_ref().map(|amount| amount.quantity))))
            .collect()
    }
}

impl Phase {
    // OLD NAME
    pub fn members(self, spec: &PodSpec) -> impl Iterator<Item = usize> {
        self.containers(spec)
    }

    /// The containers that run in it, in start order.
    pub fn containers(self, spec: &PodSpec) -> impl Iterator<Item = usize> {
        let runs = move |index: &usize| match (self.init_container, spec.containers[*index].role) {
            (Some(init_container), role) => {
                *index == init_container || (*index < init_container && role == Role::Sidecar)
            }
            (None, role) => role != Role::Init,
        };
        (0..spec.containers.len()).filter(runs)
    }
}

fn add(a: Option<Quantity>, b: Option<Quantity>) -> Option<Quantity> {
    a.zip(b).map(|(a, b)| a + b).or(a).or(b)
}
