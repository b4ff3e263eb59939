//! How a controller replaces its pods.

use podcalc_yaml::{Data, code, markup};

use super::field::Field;
use super::insertion_point::insertion_point;
use super::{InsertionPoint, Spanned, WorkloadKind};

#[derive(Clone, Debug)]
pub enum Strategy {
    Recreate,
    RollingUpdate {
        max_surge: Portion,
        max_unavailable: Spanned<Portion>,
        /// The deepest mapping on the way to `maxUnavailable` that exists, and the keys that it lacks.
        site: Option<(InsertionPoint, &'static [&'static str])>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Portion {
    Pods(u32),
    Percent(u32),
}

impl Strategy {
    /// `None` for a kind that does not replace its pods, and for `OnDelete`.
    pub(super) fn read(spec: Field<'_>, kind: WorkloadKind) -> Option<Self> {
        let (path, surge, unavailable): (&'static [&'static str], _, _) = match kind {
            WorkloadKind::Deployment => {
                (&["strategy", "rollingUpdate", "maxUnavailable"], Portion::Percent(25), Portion::Percent(25))
            }
            WorkloadKind::DaemonSet | WorkloadKind::StatefulSet => {
                (&["updateStrategy", "rollingUpdate", "maxUnavailable"], Portion::Pods(0), Portion::Pods(1))
            }
            _ => return None,
        };
        let strategy = spec.get(path[0]);
        let rolling = strategy.get("rollingUpdate");
        match strategy.get("type").text() {
            Some("Recreate") => return Some(Self::Recreate),
            Some("OnDelete") => return None,
            _ => {}
        }
        let max_surge =
            Portion::read(rolling.get("maxSurge")).filter(|_| kind != WorkloadKind::StatefulSet).unwrap_or(surge);
        let written = rolling.get("maxUnavailable");
        let lacking = [rolling, strategy, spec].into_iter().zip([2, 1, 0]).find(|(mapping, _)| mapping.exists());
        Some(Self::RollingUpdate {
            max_surge,
            max_unavailable: written.spanned(Portion::read(written).unwrap_or(unavailable)),
            site: lacking
                .filter(|_| !written.exists())
                .and_then(|(mapping, depth)| Some((insertion_point(mapping)?, &path[depth..]))),
        })
    }
}

impl Portion {
    fn read(field: Field<'_>) -> Option<Self> {
        match field.data()? {
            Data::Text(text) if text.ends_with('%') => {
                let percent = text.trim_end_matches('%').parse().ok().map(Self::Percent);
                percent.or_else(|| field.wrong_type("a whole percentage", markup!["Write it as ", code("25%"), "."]))
            }
            _ => field.count().map(Self::Pods),
        }
    }
}
