//! Why the allocator finds no devices on a node, in the scheduler's words and in plain ones.

use podcalc_yaml::{Markup, code, count, listed, markup, quoted};

use super::framework::{ExplainContext, Reason, ReasonExplanation, Remedy};
use crate::devices::{AllocationError, Demand, DeviceVerdict, Devices, Failure, Ledger};
use crate::model::{DeviceAmount, DeviceRequest};
use crate::node::Node;
use crate::release::Features;

pub struct CannotAllocate<'r, 'a> {
    pub demand: &'r Demand<'a>,
    pub ledger: &'r Ledger,
    pub node: &'r Node,
}

impl<'a> CannotAllocate<'_, 'a> {
    /// `None` if the node has enough for this request alone.
    fn shortage(&self, request: &'a DeviceRequest) -> Option<Markup> {
        let mut selected = self.demand.devices.on_node(&self.node.object);
        selected.retain(|device| matches!(self.demand.verdict(request, *device), Ok(DeviceVerdict::Selected)));
        let held =
            selected.iter().filter(|device| !request.admin_access && self.ledger.holder(**device).is_some()).count();
        let (wanted, amount) = match request.amount {
            DeviceAmount::ExactCount(wanted) => (wanted, markup![count(wanted, "device")]),
            DeviceAmount::All => (selected.len().max(1), "all matching devices".into()),
        };
        if selected.len() - held >= wanted {
            return None;
        }
        let supply = match (selected.len(), held) {
            (0, _) => "none of this node's devices match".into(),
            (matching, 0) => markup!["this node has only ", count(matching, "matching device")],
            (matching, held) => {
                markup!["other claims hold ", held, " of this node's ", count(matching, "matching device")]
            }
        };
        Some(markup!["The request ", quoted(&request.name), " needs ", amount, ", but ", supply, "."])
    }
}

impl Reason for CannotAllocate<'_, '_> {
    fn message(&self, _: &Features) -> String {
        "cannot allocate all claims".into()
    }

    fn explain(&self, context: ExplainContext<'_>) -> ReasonExplanation {
        let remedy = Remedy::NodeWith("free devices that match the pod's resource claims".into());
        let mut spans: Vec<_> = context.pod.spec.resource_claims.iter().map(|claim| claim.span).collect();
        if self.demand.devices.on_node(&self.node.object).is_empty() {
            let text = "No ResourceSlice in your YAML gives this node any devices.".into();
            return ReasonExplanation { text, spans, remedy };
        }
        let mut attributes = Vec::new();
        for need in
            self.demand.needs.iter().filter(|need| !need.is_shared || self.ledger.pods_using(need.claim).is_none())
        {
            for alternatives in &need.claim.requests {
                if let Some(shortages) = alternatives.iter().map(|it| self.shortage(it)).collect::<Option<Vec<_>>>() {
                    spans.extend(alternatives.iter().map(|request| request.class.span));
                    return ReasonExplanation { text: Markup::join(shortages, " "), spans, remedy };
                }
            }
            for constraint in &need.claim.constraints {
                attributes.push(quoted(&constraint.attribute.value));
                spans.push(constraint.attribute.span);
            }
        }
        let mut fallbacks =
            self.demand.needs.iter().flat_map(|need| &need.claim.requests).flat_map(|all| all.iter().skip(1));
        let text = if let Some(request) =
            fallbacks.find(|it| it.amount == DeviceAmount::All && self.shortage(it).is_none())
            && self.demand.surely_forgets_alternative
        {
            markup![
                "This node has devices for ",
                quoted(&request.name),
                ", but the scheduler mishandles ",
                code("allocationMode: All"),
                " in any alternative but the first. Give that alternative a ",
                code("count"),
                "."
            ]
        } else if attributes.is_empty() {
            "This node has free devices for each request alone, but not for all of them together.".into()
        } else {
            markup!["No set of this node's free devices meets every request and has the same ", listed(attributes), "."]
        };
        ReasonExplanation { text, spans, remedy }
    }

    fn is_permanent(&self) -> bool {
        let mut steps_left = self.demand.devices.search_budget.for_each_node;
        let on_empty_node = self.demand.allocate(&self.node.object, &Ledger::default(), &mut steps_left);
        matches!(on_empty_node, Err(Failure::NoSolution | Failure::Error(_)))
    }

    /// The scheduler does not preempt a pod to get its devices.
    fn is_unresolvable(&self, _: &Features) -> bool {
        true
    }
}

pub struct Aborts<'a> {
    pub error: AllocationError<'a>,
    pub devices: &'a Devices,
}

impl Reason for Aborts<'_> {
    fn message(&self, _: &Features) -> String {
        match &self.error {
            AllocationError::TooManyDevices { claim, count } => {
                format!("claim {}: number of requested devices {count} exceeds the claim limit of 32", claim.key)
            }
            AllocationError::Constraint { claim, request, device } => {
                let (slice, device) = (self.devices.slice(*device), self.devices.device(*device));
                format!(
                    "claim {}, request {}: cannot add device {}/{}/{} because a claim constraint would not be satisfied",
                    claim.key,
                    request.name.rsplit('/').next().unwrap_or_default(),
                    slice.driver,
                    slice.pool,
                    device.name
                )
            }
            AllocationError::Selector { claim, missing, .. } => {
                let (kind, name) = missing.class.map_or(("claim", &*claim.key), |class| ("class", class));
                format!(
                    "{kind} {name}: selector #{}: CEL runtime error: no such key: {}",
                    missing.position, missing.key
                )
            }
        }
    }

    fn explain(&self, _: ExplainContext<'_>) -> ReasonExplanation {
        let (text, spans) = match &self.error {
            AllocationError::TooManyDevices { claim, count } => (
                markup![quoted(&claim.meta.name), " asks for ", *count, " devices, but a claim can have at most 32."],
                vec![claim.meta.span],
            ),
            AllocationError::Constraint { request, device, .. } => {
                let device = self.devices.device(*device);
                let text = markup![
                    "The request ",
                    quoted(&request.name),
                    " needs all matching devices, but ",
                    quoted(&device.name),
                    " breaks the claim's ",
                    code("matchAttribute"),
                    ". Remove that constraint, or ask for a count."
                ];
                (text, vec![request.class.span, device.span])
            }
            AllocationError::Selector { missing, device, .. } => {
                let device = self.devices.device(*device);
                let text = markup![
                    "A selector reads ",
                    quoted(missing.key),
                    ", which the device ",
                    quoted(&device.name),
                    " does not have. Check the name, or test for it first with ",
                    code("has()"),
                    "."
                ];
                (text, vec![missing.selector.span, device.span])
            }
        };
        ReasonExplanation { text, spans, remedy: Remedy::Impossible }
    }

    fn is_error(&self) -> bool {
        true
    }

    fn is_permanent(&self) -> bool {
        true
    }
}
