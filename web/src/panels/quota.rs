//! Each quota against steady state and the peaks, and what that does to each workload.

use podcalc_view::{FixRequest, QuotaBar, QuotaKey, QuotaView, Quotas, RolloutRow, WorkloadId};
use yew::prelude::*;

use crate::bars::{bound, span_of_bar};
use crate::controls::send;
use crate::copyable::command;
use crate::examples::SAMPLE_QUOTA;
use crate::offers::{Offers, append_button, fix_button};
use crate::tab::Tab;
use crate::widgets::{aside, figure, footer, inline_aside, lines, prose, reference, tone_class};

pub fn view(view: &Quotas, offers: &Offers, on_open: &Callback<(WorkloadId, Tab)>) -> Html {
    html! {
        <>
            if view.quotas.is_empty() {
                { without_quotas(&offers.on_append) }
            }
            { for view.quotas.iter().map(quota) }
            if !view.workloads.is_empty() {
                <h3>{ "Replicas and rollouts" }</h3>
                <ul class="rollouts">{ for view.workloads.iter().map(|row| rollout(row, &offers.on_fix, on_open)) }</ul>
            }
            if !view.fitting.is_empty() {
                { fitting_quota(view, &offers.on_append) }
            }
            { footer(&view.footer) }
        </>
    }
}

fn without_quotas(on_append: &Callback<AttrValue>) -> Html {
    html! {
        <div class="empty">
            <p>{ "Paste the namespace's ResourceQuota and LimitRange to see how many pods they allow, and whether a \
                rollout can finish." }</p>
            { command("kubectl get resourcequota,limitrange -o yaml") }
            { append_button("Add a sample quota", SAMPLE_QUOTA.into(), on_append) }
        </div>
    }
}

fn fitting_quota(view: &Quotas, on_append: &Callback<AttrValue>) -> Html {
    html! {
        <details class="fitting" open={view.quotas.is_empty()}>
            <summary>{ "A ResourceQuota that would fit your workloads" }</summary>
            { aside("It has room for every workload to roll out, even at its autoscaler's maximum.") }
            { command(view.fitting.trim_end()) }
            <p class="offers">{ append_button("Add it to your YAML", view.fitting.clone().into(), on_append) }</p>
        </details>
    }
}

fn quota(quota: &QuotaView) -> Html {
    html! {
        <section class="quota">
            <h3>{ "Quota " }{ reference(&quota.name) }{ " " }{ inline_aside(&quota.about) }</h3>
            <p class={classes!("lead", tone_class(quota.tone))}>{ &quota.verdict }</p>
            { for quota.keys.iter().map(key) }
        </section>
    }
}

fn key(key: &QuotaKey) -> Html {
    html! {
        <div class="key" data-lines={lines(&key.hard.lines)}>
            <p><code>{ &key.key }</code>{ inline_aside(" at most ") }{ figure(&key.hard) }</p>
            for bar in &key.bars {
                { usage_bar(bar, key.hard_share) }
            }
        </div>
    }
}

/// The part beyond the quota's bound has another colour.
fn usage_bar(bar: &QuotaBar, hard_share: f64) -> Html {
    html! {
        <div class="fall taken">
            <span class="label">{ &bar.label }</span>
            <svg class="bar track" aria-hidden="true">
                { span_of_bar("this-pod", 0.0, bar.share.min(hard_share)) }
                { span_of_bar("short", hard_share, bar.share - hard_share) }
                { bound(hard_share) }
            </svg>
            <span class={bar.is_over.then_some("bad")}>{ bar.is_over.then_some("✗ ") }{ figure(&bar.amount) }</span>
        </div>
    }
}

fn rollout(row: &RolloutRow, on_fix: &Callback<FixRequest>, on_open: &Callback<(WorkloadId, Tab)>) -> Html {
    let has_pace = !row.pace.is_empty();
    let tone = tone_class(row.tone);
    html! {
        <li data-lines={lines(&row.name.lines)}>
            <button type="button" class="link" onclick={send(on_open, (row.workload, Tab::Breakdown))}>
                { prose(&row.name.text) }
            </button>
            { " " }<span class={(!has_pace).then_some(tone)}>{ format!("{} admitted.", row.admitted) }</span>
            if has_pace {
                { " A rollout " }<strong class={tone}>{ &row.pace }</strong>
                { inline_aside(&format!(" ({}).", row.bounds)) }
            }
            if !row.remedy.is_empty() {
                <p class="aside">
                    { prose(&row.remedy) }{ " " }
                    if let Some((number, title)) = &row.fix {
                        { fix_button(title, FixRequest::Finding(*number), on_fix) }
                    }
                </p>
            }
        </li>
    }
}
