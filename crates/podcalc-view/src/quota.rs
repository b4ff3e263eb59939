//! Each quota against what the input would take of it, and what that means for replicas and rollouts.

use std::cmp::Reverse;

use podcalc_core::facts::{DemandKind, KeyDemand, QuotaUsage, RolloutVerdict, Uncounted, Verdict};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::admission::quota::{QuotaStatus, fitting_quota};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::ResourceQuota;
use podcalc_core::stages::order::{Order, distinct};
use podcalc_core::stages::quantity::{Quantity, reading_order};
use podcalc_core::stages::review::Finding;
use podcalc_core::stages::rollout::Pace;
use podcalc_core::stages::symptoms::Fault;
use podcalc_yaml::{Markup, Yaml, count, listed, markup, quoted, write_document};
use serde::{Deserialize, Serialize};

use crate::bar::share;
use crate::reported::{is_well, overrule_quota, status_suffix};
use crate::unknown::in_plain_words;
use crate::{Context, Figure, Footer, Phrase, Tone};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quotas {
    pub quotas: Vec<QuotaView>,
    /// The workloads in namespaces that have a quota.
    pub workloads: Vec<RolloutRow>,
    /// A ResourceQuota for each namespace that would fit the input, as YAML.
    pub fitting: String,
    pub footer: Footer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuotaView {
    pub name: Phrase,
    /// Its namespace and scopes.
    pub about: String,
    pub verdict: String,
    pub tone: Tone,
    pub keys: Vec<QuotaKey>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuotaKey {
    pub key: String,
    pub hard: Figure,
    /// Where the bound lies on the bars' scale.
    pub hard_share: f64,
    /// Steady state, and then each peak that is higher.
    pub bars: Vec<QuotaBar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuotaBar {
    pub label: String,
    pub amount: Figure,
    pub share: f64,
    pub is_over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RolloutRow {
    pub workload: WorkloadId,
    pub name: Phrase,
    pub admitted: String,
    /// The rounded figures, such as `maxSurge 1, maxUnavailable 0`.
    pub bounds: String,
    pub pace: String,
    pub tone: Tone,
    /// What frees it, with the number and title of that fix.
    pub remedy: Markup,
    pub fix: Option<(usize, String)>,
}

const MOST_ROWS: usize = 200;
/// The rules whose hint says what would free a workload that a quota holds back.
const QUOTA_RULES: [&str; 3] = ["quota-exceeded", "rollout-stalls", "rollout-crawls"];

pub(crate) fn quotas(context: Context<'_>) -> Quotas {
    let mut rows: Vec<_> =
        WorkloadId::enumerate(context.listed_pods()).filter(|(_, pod)| has_row(context, pod)).collect();
    rows.order_by_cached_key(|(workload, _)| {
        (is_well(context, *workload), Reverse(tone(RolloutVerdict::of(&context, *workload))))
    });
    let workloads: Vec<_> = rows.iter().take(MOST_ROWS).map(|(workload, _)| rollout_row(context, *workload)).collect();

    let mut caveats = Vec::new();
    let mut doubts = rows.iter().filter(|(workload, _)| context.rollout(*workload).is_some());
    caveats.extend(doubts.find_map(|(_, pod)| context.doubt(Verdict::Rollout(pod), "The rollouts are not certain.")));
    caveats.extend(context.doubt(Verdict::Totals, "The quota that would fit may be too small."));
    if rows.iter().any(|(workload, _)| context.rollout(*workload).is_some()) {
        let method = "The rollout peak assumes that all workloads roll out at the same time. The result for each \
            workload assumes that it rolls out alone. Terminating pods also use quota until they are gone.";
        caveats.push(method.into());
    }
    Quotas {
        quotas: context.admission.quotas.all.iter().map(|status| quota_view(context, status)).collect(),
        workloads,
        fitting: fitting_quotas(context),
        footer: Footer { caveats, confirm: vec!["kubectl describe resourcequota -A".into()] },
    }
}

fn has_row(context: Context<'_>, pod: &Pod) -> bool {
    pod.count.controller.is_none() && context.admission.quotas.of(pod.workload.namespace()).next().is_some()
}

fn quota_view(context: Context<'_>, status: &QuotaStatus) -> QuotaView {
    let mut usage = QuotaUsage::of(&context, status);
    usage.keys.order_by_key(|key| (reading_order(resource_of(key.key)), key.key.starts_with("limits.")));
    let (verdict, tone) = match usage.exceeded_by() {
        Some(DemandKind::Steady) => ("This quota is too small for all the replicas.", Tone::Bad),
        Some(DemandKind::RolloutPeak) => (
            "This quota has room for the replicas, but not for the extra pods if all workloads roll out at once.",
            Tone::Caution,
        ),
        Some(DemandKind::Autoscaled) => {
            ("This quota has room for the replicas, but not for the autoscalers' maximum.", Tone::Caution)
        }
        None => ("This quota is large enough.", Tone::Good),
    };
    let (verdict, tone) = overrule_quota(context, &status.quota, qualified(context, status, verdict, tone));
    QuotaView {
        name: context.phrase([status.quota.meta.span], &*status.quota.meta.name),
        about: about(&status.quota),
        verdict,
        tone,
        keys: usage.keys.iter().map(|key| quota_key(context, key)).collect(),
    }
}

/// The verdict as far as it holds with what is missing from the input.
fn qualified(context: Context<'_>, status: &QuotaStatus, verdict: &str, tone: Tone) -> (String, Tone) {
    let quota = Verdict::Quota(status.quota.meta.namespace());
    let (gap, opening) = match tone {
        Tone::Good => (context.unknowns.doubt(quota), "podcalc cannot tell whether this quota is large enough."),
        Tone::Bad => (context.unknowns.hope(quota), "This quota may be too small for all the replicas."),
        _ => (
            context.unknowns.doubt(quota),
            "This quota is too small for the peak, and may be too small for the replicas.",
        ),
    };
    match gap {
        Some(gap) => (in_plain_words(&context.about_gap(gap, opening).text), Tone::Caution),
        None if tone == Tone::Good
            && let Some(uncounted) = Uncounted::of(&context, status) =>
        {
            (enough_apart_from(uncounted).into(), Tone::Plain)
        }
        None => (verdict.into(), tone),
    }
}

fn enough_apart_from(uncounted: Uncounted) -> &'static str {
    match uncounted {
        Uncounted::RefusedPods => {
            "This quota is large enough for the admitted pods. Pods that the API server refuses are not counted."
        }
        Uncounted::Overhead => {
            "This quota is large enough for the containers. Paste the RuntimeClass, so that its overhead is counted too."
        }
        Uncounted::ClaimsOfDefaultClass => {
            "This quota is large enough for the claims that name a class. Paste the default StorageClass, so that the \
            others are counted too."
        }
    }
}

fn about(quota: &ResourceQuota) -> String {
    let mut about = format!("in {}", quota.meta.namespace());
    if !quota.scopes.is_empty() {
        about += &format!(", scoped by {}", listed(quota.scopes.iter().map(|scope| &*scope.key)));
    }
    if quota.used.is_some() {
        about += ", including what its status.used reports";
    }
    about
}

fn quota_key(context: Context<'_>, key: &KeyDemand<'_>) -> QuotaKey {
    let resource = resource_of(key.key);
    let scale = DemandKind::ALL.map(|kind| key.demand(kind)).into_iter().fold(key.hard.quantity, Quantity::max);
    let mut bars = Vec::new();
    for kind in DemandKind::ALL {
        let amount = key.demand(kind);
        if kind != DemandKind::Steady && amount <= key.demand(DemandKind::Steady) {
            continue;
        }
        bars.push(QuotaBar {
            label: demand_label(kind).into(),
            amount: context.figure([], resource, Some(amount)),
            share: share(amount, scale),
            is_over: key.is_exceeded_by(kind),
        });
    }
    QuotaKey {
        key: key.key.to_string(),
        hard: context.figure([key.hard.span], resource, Some(key.hard.quantity)),
        hard_share: share(key.hard.quantity, scale),
        bars,
    }
}

fn demand_label(kind: DemandKind) -> &'static str {
    match kind {
        DemandKind::Steady => "steady state",
        DemandKind::RolloutPeak => "rollout peak",
        DemandKind::Autoscaled => "max replicas",
    }
}

/// The resource whose unit a quota's key has.
fn resource_of(key: &str) -> &str {
    key.trim_start_matches("requests.").trim_start_matches("limits.")
}

fn rollout_row(context: Context<'_>, workload: WorkloadId) -> RolloutRow {
    let pod = &context.pods()[workload];
    let verdict = RolloutVerdict::of(&context, workload);
    let admitted = if pod.out_of_quota.is_some() { pod.replicas_given_classes() } else { pod.admitted_replicas() };
    let mut row = RolloutRow {
        workload,
        name: context.workload_name(workload),
        admitted: format!("{admitted} of {}", count(pod.count.desired, "pod")),
        bounds: String::new(),
        pace: String::new(),
        tone: tone(verdict),
        remedy: Markup::default(),
        fix: None,
    };
    if let Some(rollout) = context.rollout(workload).map(|rollout| rollout.bounds) {
        row.pace = pace(verdict);
        row.bounds = format!("maxSurge {}, maxUnavailable {}", rollout.max_surge, rollout.max_unavailable);
    }
    if let RolloutVerdict::NeedsClass(kind, name) = verdict {
        row.remedy = markup!["The API server refuses its pods unless the ", kind, " ", quoted(name), " exists."];
    } else if row.tone >= Tone::Caution
        && let Some((number, finding)) = quota_finding(context, workload)
    {
        row.remedy = finding.hint.clone().unwrap_or_default();
        row.fix = finding.usable_fix(&context.map).map(|fix| (number, fix.title.clone()));
    }
    row.name.text.push(status_suffix(context, workload));
    if row.tone != Tone::Bad && row.fix.is_none() && context.complaints.current(workload, Fault::FailedCreate).is_some()
    {
        (row.remedy, row.tone) = ("The cluster reported that it refused one of these pods.".into(), Tone::Bad);
    }
    row
}

/// With its place among all findings.
fn quota_finding(context: Context<'_>, workload: WorkloadId) -> Option<(usize, &Finding)> {
    let mut findings = context.analysis.findings().iter().enumerate();
    findings.find(|(_, finding)| finding.workload == Some(workload) && QUOTA_RULES.contains(&finding.rule.name))
}

fn pace(verdict: RolloutVerdict<'_>) -> String {
    match verdict {
        RolloutVerdict::NeedsClass(kind, _) => format!("cannot be checked without its {kind}"),
        RolloutVerdict::Rolls(Pace::Proceeds) => "proceeds".into(),
        RolloutVerdict::Rolls(Pace::Crawls) => "is slow".into(),
        RolloutVerdict::Rolls(Pace::Unknown) => "may not complete".into(),
        RolloutVerdict::Rolls(Pace::Stalls) => "stalls".into(),
        RolloutVerdict::DoesNotRoll { .. } => String::new(),
    }
}

fn tone(verdict: RolloutVerdict<'_>) -> Tone {
    match verdict {
        RolloutVerdict::DoesNotRoll { is_all_admitted: true } => Tone::Plain,
        RolloutVerdict::Rolls(Pace::Proceeds) => Tone::Good,
        RolloutVerdict::Rolls(Pace::Crawls | Pace::Unknown) | RolloutVerdict::NeedsClass(..) => Tone::Caution,
        RolloutVerdict::Rolls(Pace::Stalls) | RolloutVerdict::DoesNotRoll { is_all_admitted: false } => Tone::Bad,
    }
}

fn fitting_quotas(context: Context<'_>) -> String {
    let namespaces = distinct(context.pods().iter().filter(|pod| pod.is_valid).map(|pod| pod.workload.namespace()));
    let documents: Vec<_> = namespaces.into_iter().map(|namespace| fitting_quota_yaml(context, namespace)).collect();
    documents.join("---\n")
}

fn fitting_quota_yaml(context: Context<'_>, namespace: &str) -> String {
    let quotas = &context.admission.quotas;
    // Under the name of the quota that is there, the new one takes its place.
    let existing = quotas.of(namespace).map(|status| &status.quota).find(|quota| quota.scopes.is_empty());
    let name = existing.map_or("compute", |quota| &quota.meta.name);
    let hard = fitting_quota(quotas, namespace, context.pods(), &context.inventory);
    let hard = Yaml::Map(hard.into_iter().map(|(key, amount)| (key, Yaml::quoted(amount))).collect());
    write_document(&Yaml::map([
        ("apiVersion", Yaml::text("v1")),
        ("kind", Yaml::text("ResourceQuota")),
        ("metadata", Yaml::map([("name", Yaml::text(name)), ("namespace", Yaml::text(namespace))])),
        ("spec", Yaml::map([("hard", hard)])),
    ]))
}
