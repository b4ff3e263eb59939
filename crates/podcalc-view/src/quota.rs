//! Each quota against what the input would take of it, and what that means for replicas and rollouts.

use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::admission::quota::{QuotaStatus, fitting_quota};
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::WorkloadKind;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::quantity::{Quantity, reading_order};
use podcalc_core::stages::workload::Pace;
use podcalc_yaml::{Markup, count, listed, markup};
use serde::{Deserialize, Serialize};

use super::bar::share;
use super::{Figure, Footer, Phrase, Tone};
use crate::Context;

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
    /// The rounded figures, such as `+1 −0`.
    pub bounds: String,
    pub pace: String,
    pub tone: Tone,
    /// What frees it, with the number and title of that fix.
    pub remedy: Markup,
    pub fix: Option<(usize, String)>,
}

const MAX_ROWS: usize = 200;

impl Context<'_> {
    pub(super) fn quotas(&self) -> Quotas {
        let ledgers = &self.admission.ledgers.all;
        let is_bounded = |pod: &Pod| {
            pod.count.controller.is_none() && self.admission.ledgers.of(pod.workload.namespace()).next().is_some()
        };
        let mut rows: Vec<_> = WorkloadId::enumerate(self.pods()).filter(|(_, pod)| is_bounded(pod)).collect();
        rows.order_by_cached_key(|(_, pod)| std::cmp::Reverse(verdict(pod).1));
        let workloads: Vec<_> = rows.iter().take(MAX_ROWS).map(|(index, pod)| self.rollout_row(*index, pod)).collect();

        let mut caveats = Vec::new();
        if self.nodes.is_empty() && self.pods().iter().any(|pod| pod.workload.kind == WorkloadKind::DaemonSet) {
            caveats.push(self.phrase([], "A DaemonSet takes quota for each node. Paste the nodes to count it."));
        }
        if workloads.iter().any(|row| !row.pace.is_empty()) {
            caveats.push(self.phrase([], "The rollout peak has every workload rolling at once, and each verdict has one rolling alone. Terminating pods hold quota too, until they have gone."));
        }
        Quotas {
            quotas: ledgers.iter().map(|ledger| self.quota_view(ledger)).collect(),
            workloads,
            fitting: self.fitting_quotas(),
            footer: Footer { caveats, confirm: vec!["kubectl describe resourcequota -A".into()] },
        }
    }

    fn quota_view(&self, ledger: &QuotaStatus) -> QuotaView {
        let (quota, demand) = (&ledger.quota, self.admission.ledgers.demand(ledger, self.pods(), &self.inventory));
        let stages = [
            ("steady", Some(&demand.steady)),
            ("rollout peak", Some(&demand.rollout)),
            ("autoscaled", demand.autoscaled.as_ref()),
        ];
        let mut hard: Vec<_> = quota.hard.iter().collect();
        hard.order_by_key(|(key, _)| (reading_order(resource_of(key)), key.starts_with("limits.")));
        let keys: Vec<_> = hard
            .into_iter()
            .map(|(key, hard)| {
                let amounts = stages.iter().filter_map(|(label, usage)| Some((*label, usage.as_ref()?.amount(key))));
                let amounts: Vec<_> = amounts
                    .enumerate()
                    .filter(|(index, (_, amount))| *index == 0 || *amount > demand.steady.amount(key))
                    .map(|(_, stage)| stage)
                    .collect();
                let scale = amounts.iter().map(|(_, amount)| *amount).fold(hard.quantity, Quantity::max);
                let figure = |spans: Vec<_>, amount| self.figure(spans, resource_of(key), Some(amount));
                let bar = |(label, amount): (&str, Quantity)| QuotaBar {
                    label: label.into(),
                    amount: figure(Vec::new(), amount),
                    share: share(amount, scale),
                    is_over: amount > hard.quantity,
                };
                QuotaKey {
                    key: key.to_string(),
                    hard: figure(vec![hard.span], hard.quantity),
                    hard_share: share(hard.quantity, scale),
                    bars: amounts.into_iter().map(bar).collect(),
                }
            })
            .collect();
        let is_over = |label: &str| keys.iter().flat_map(|key| &key.bars).any(|bar| bar.is_over && bar.label == label);
        let (verdict, tone) = match stages.map(|(label, _)| is_over(label)) {
            [true, ..] => ("Too small for the replicas.", Tone::Bad),
            [_, true, _] => ("Holds the replicas, but not the rollout peak.", Tone::Caution),
            [.., true] => ("Holds the replicas, but not the autoscalers' maximum.", Tone::Caution),
            _ => ("Large enough.", Tone::Good),
        };
        let scopes = Some(listed(quota.scopes.iter().map(|scope| scope.key.to_string())))
            .filter(|scopes| !scopes.is_empty())
            .map(|scopes| markup!["scoped by ", scopes].to_string());
        let about = [
            Some(format!("in {}", quota.meta.namespace())),
            scopes,
            quota.used.as_ref().map(|_| "on top of its status.used".into()),
        ];
        QuotaView {
            name: self.phrase([quota.meta.span], &*quota.meta.name),
            about: about.into_iter().flatten().collect::<Vec<_>>().join(", "),
            verdict: verdict.into(),
            tone,
            keys,
        }
    }

    fn rollout_row(&self, index: WorkloadId, pod: &Pod) -> RolloutRow {
        let (rollout, (pace, tone)) = (pod.rollout(), verdict(pod));
        let is_about_it = |(_, finding): &(usize, &podcalc_core::stages::review::Finding)| {
            finding.workload == Some(index)
                && (finding.rule.name.starts_with("rollout-") || finding.rule.name == "quota-exceeded")
        };
        let finding =
            (tone >= Tone::Caution).then(|| self.analysis.findings().iter().enumerate().find(is_about_it)).flatten();
        RolloutRow {
            workload: index,
            name: self.phrase([pod.workload.meta.span], pod.workload.name()),
            admitted: format!(
                "{} of {}",
                pod.count.pasted + pod.count.running + pod.admitted,
                count(pod.count.desired, "pod")
            ),
            bounds: rollout
                .map(|(rollout, _)| format!("surge {}, unavailable {}", rollout.max_surge, rollout.max_unavailable))
                .unwrap_or_default(),
            pace: pace.into(),
            tone,
            remedy: finding.and_then(|(_, finding)| finding.hint.clone()).unwrap_or_default(),
            fix: finding.and_then(|(number, finding)| Some((number, finding.fix.as_ref()?.title.clone()))),
        }
    }

    fn fitting_quotas(&self) -> String {
        let namespaces = podcalc_core::stages::order::distinct(
            self.pods().iter().filter(|pod| pod.is_valid).map(|pod| pod.workload.namespace()),
        );
        let document = |namespace: &str| {
            // Under the name of the quota that is there, it takes that one's place.
            let existing =
                self.admission.ledgers.of(namespace).map(|ledger| &ledger.quota).find(|quota| quota.scopes.is_empty());
            let name = existing.map_or("compute", |quota| &quota.meta.name);
            let hard = fitting_quota(&self.admission.ledgers, namespace, self.pods(), &self.inventory);
            let hard: String = hard.iter().map(|(key, amount)| format!("    {}: \"{amount}\"\n", yaml(key))).collect();
            format!(
                "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: {}\n  namespace: {}\nspec:\n  hard:\n{hard}",
                yaml(name),
                yaml(namespace)
            )
        };
        namespaces.into_iter().map(document).collect::<Vec<_>>().join("---\n")
    }
}

fn verdict(pod: &Pod) -> (&'static str, Tone) {
    match pod.rollout().map(|(_, pace)| pace) {
        None => ("", if pod.spare.is_none() { Tone::Bad } else { Tone::Plain }),
        Some(Pace::Proceeds) => ("proceeds", Tone::Good),
        Some(Pace::Crawls) => ("crawls", Tone::Caution),
        Some(Pace::Stalls) => ("stalls", Tone::Bad),
    }
}

/// The resource whose unit a quota's key has.
fn resource_of(key: &str) -> &str {
    key.trim_start_matches("requests.").trim_start_matches("limits.")
}

fn yaml(text: &str) -> String {
    podcalc_yaml::scalar(text, false)
}
