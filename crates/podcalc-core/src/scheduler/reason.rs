//! Why a filter turns a node down.

use podcalc_yaml::Span;

use super::node_resources_fit::Demand;
use crate::ids::WorkloadId;
use crate::model::{HostPort, Name, PodAffinityTerm, Spanned, SpreadConstraint, Taint};
use crate::quantity::PODS;
use crate::release::Features;

#[derive(Clone, Debug)]
pub enum Reason<'a> {
    Cordoned(Span),
    Taint(&'a Taint),
    NodeSelector(&'a Name, &'a Spanned<Name>),
    NodeAffinity,
    /// With the workload that has the port, and its own line for it.
    HostPort {
        wanted: &'a HostPort,
        holder: WorkloadId,
        held: Span,
    },
    Resource(Demand<'a>),
    NoTopologyLabel(&'a SpreadConstraint),
    /// With the matching pods in this node's domain, and in the emptiest one.
    Skew {
        constraint: &'a SpreadConstraint,
        here: i64,
        fewest: i64,
    },
    Affinity(&'a PodAffinityTerm),
    AntiAffinity(&'a PodAffinityTerm),
    /// Of a pod that is there already, over this topology key.
    OthersAntiAffinity(&'a str),
    MissingFeature(Span),
}

impl Reason<'_> {
    /// The scheduler's own words.
    pub fn message(&self, features: &Features) -> String {
        let what = match self {
            Self::Resource(demand) if demand.resource == PODS => return "Too many pods".into(),
            Self::Resource(demand) => return format!("Insufficient {}", demand.resource),
            Self::Taint(taint) if features.taint_reason_names_it => {
                return format!("node(s) had untolerated taint {{{}: {}}}", taint.key, taint.value);
            }
            Self::Taint(_) => "had untolerated taint(s)",
            Self::Cordoned(_) => "were unschedulable",
            Self::NodeSelector(..) | Self::NodeAffinity => "didn't match Pod's node affinity/selector",
            Self::HostPort { .. } => "didn't have free ports for the requested pod ports",
            Self::NoTopologyLabel(_) => "didn't match pod topology spread constraints (missing required label)",
            Self::Skew { .. } => "didn't match pod topology spread constraints",
            Self::Affinity(_) => "didn't match pod affinity rules",
            Self::AntiAffinity(_) => "didn't match pod anti-affinity rules",
            Self::OthersAntiAffinity(_) => "didn't satisfy existing pods anti-affinity rules",
            Self::MissingFeature(_) => "didn't match Pod's required features",
        };
        format!("node(s) {what}")
    }

    pub fn shortfall(&self) -> Option<Demand<'_>> {
        if let Self::Resource(demand) = self { Some(*demand) } else { None }
    }

    /// It would stand however many pods left the node.
    pub fn is_permanent(&self) -> bool {
        match self {
            Self::Resource(demand) => demand.never_fits(),
            Self::HostPort { .. } | Self::Skew { .. } | Self::AntiAffinity(_) | Self::OthersAntiAffinity(_) => false,
            _ => true,
        }
    }

    /// `UnschedulableAndUnresolvable`: the scheduler does not try preemption on the node.
    pub fn is_unresolvable(&self, features: &Features) -> bool {
        self.is_permanent() && (features.oversized_pod_is_unresolvable || !matches!(self, Self::Resource(_)))
    }
}
