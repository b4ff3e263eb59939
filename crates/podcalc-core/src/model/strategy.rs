//! How a controller replaces its pods.

use podcalc_yaml::{Data, code, markup};

use super::field::Field;
use super::insertion_point::insertion_point;
use super::{InsertionPoint, Spanned, WorkloadKind};

/// The keys that lead from a controller's `spec` to its `maxUnavailable`.
type KeyPath = &'static [&'static str];

const PATH_IN_A_DEPLOYMENT: KeyPath = &["strategy", "rollingUpdate", "maxUnavailable"];
const PATH_IN_A_SET: KeyPath = &["updateStrategy", "rollingUpdate", "maxUnavailable"];

#[derive(Clone, Debug)]
pub enum Strategy {
    Recreate,
    /// This share of the new pods must all run before as many old pods go. Blue-green has one batch of 100%.
    Batches {
        percent: u32,
    },
    RollingUpdate {
        max_surge: IntOrPercent,
        max_unavailable: Spanned<IntOrPercent>,
        /// Where a fix can add a missing `maxUnavailable`, and the keys that lead to it from there.
        site: Option<(InsertionPoint, KeyPath)>,
    },
}

/// A number of pods, or a percentage of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOrPercent {
    Pods(u32),
    Percent(u32),
}

impl Strategy {
    /// `None` for a kind that does not replace its pods, and for `OnDelete`.
    ///
    /// The defaults are those of `pkg/apis/apps/v1/defaults.go`.
    pub(super) fn read(spec: Field<'_>, kind: WorkloadKind) -> Option<Self> {
        let path = match kind {
            WorkloadKind::Deployment => PATH_IN_A_DEPLOYMENT,
            WorkloadKind::DaemonSet | WorkloadKind::StatefulSet => PATH_IN_A_SET,
            _ => return None,
        };
        let strategy = spec.get(path[0]);
        match strategy.get("type").text() {
            Some("Recreate") if kind == WorkloadKind::Deployment => return Some(Self::Recreate),
            Some("OnDelete") if kind != WorkloadKind::Deployment => return None,
            _ => {}
        }
        let surge = IntOrPercent::read(strategy.at("rollingUpdate.maxSurge"));
        let max_surge = match kind {
            WorkloadKind::Deployment => surge.unwrap_or(IntOrPercent::Percent(25)),
            WorkloadKind::DaemonSet => surge.unwrap_or(IntOrPercent::Pods(0)),
            // A StatefulSet never has two pods with the same ordinal.
            _ => IntOrPercent::Pods(0),
        };
        let default_unavailable = match kind {
            WorkloadKind::Deployment => IntOrPercent::Percent(25),
            _ => IntOrPercent::Pods(1),
        };
        let unavailable = strategy.at("rollingUpdate.maxUnavailable");
        let max_unavailable = unavailable.spanned(IntOrPercent::read(unavailable).unwrap_or(default_unavailable));
        Some(Self::RollingUpdate { max_surge, max_unavailable, site: first_missing_key(spec, path) })
    }
}

/// The deepest mapping on the path that exists, with the rest of the path. `None` if the whole path exists.
fn first_missing_key(mut mapping: Field<'_>, path: KeyPath) -> Option<(InsertionPoint, KeyPath)> {
    for (depth, key) in path.iter().enumerate() {
        let child = mapping.get(key);
        if !child.exists() {
            return Some((insertion_point(mapping)?, &path[depth..]));
        }
        mapping = child;
    }
    None
}

impl IntOrPercent {
    /// The number of pods that this stands for, out of `total`.
    ///
    /// Upstream: `k8s.io/apimachinery/pkg/util/intstr/intstr.go`.
    #[doc(alias = "GetScaledValueFromIntOrPercent")]
    pub fn get_scaled_value_from_int_or_percent(self, total: u64, round_up: bool) -> u64 {
        match self {
            Self::Pods(pods) => u64::from(pods),
            Self::Percent(percent) if round_up => (total * u64::from(percent)).div_ceil(100),
            Self::Percent(percent) => total * u64::from(percent) / 100,
        }
    }

    pub(super) fn read(field: Field<'_>) -> Option<Self> {
        match field.data()? {
            Data::Text(text) if text.ends_with('%') => match text.trim_end_matches('%').parse() {
                Ok(percent) => Some(Self::Percent(percent)),
                Err(_) => field.wrong_type("a whole percentage", markup!["Write it as ", code("25%"), "."]),
            },
            _ => field.count().map(Self::Pods),
        }
    }
}
