//! Each quota against steady state and the peaks, and what that does to each workload.

use podcalc_view::{FixRequest, QuotaKey, QuotaView, Quotas, RolloutRow};
use yew::prelude::*;

use crate::answers::Tab;
use crate::app::{Action, Page};
use crate::bars::{bound, span_of_bar};
use crate::examples::SAMPLE_QUOTA;
use crate::widgets::{append_button, command, figure, fix_button, footer, lines, prose, reference, tone};

pub fn view(page: &Page, view: &Quotas) -> Html {
    html! {
        <>
            if view.quotas.is_empty() {
                <div class="empty">
                    <p>{ "Paste the namespace's policies to see what is admitted, and whether a rollout can finish." }</p>
                    { command(page, "kubectl get resourcequota,limitrange -o yaml") }
                    { append_button(page, SAMPLE_QUOTA, "Add a sample quota") }
                </div>
            }
            { for view.quotas.iter().map(quota) }
            if !view.workloads.is_empty() {
                <h3>{ "Replicas and rollouts" }</h3>
                <ul class="rollouts">{ for view.workloads.iter().map(|row| workload(page, row)) }</ul>
            }
            if !view.fitting.is_empty() {
                <details class="fitting" open={view.quotas.is_empty()}>
                    <summary>{ "A ResourceQuota that would fit this input" }</summary>
                    <p class="aside">{ "It has room for every workload to roll at its autoscaler's maximum." }</p>
                    { command(page, view.fitting.trim_end()) }
                    <p class="offers">{ append_button(page, view.fitting.clone(), "Add it to the text") }</p>
                </details>
            }
            { footer(page, &view.footer) }
        </>
    }
}

fn quota(quota: &QuotaView) -> Html {
    html! {
        <section class="quota">
            <h3>{ "Quota " }{ reference(&quota.name.lines, None, html! { { &quota.name.text } }) }{ " " }<span class="aside">{ &quota.about }</span></h3>
            <p class={classes!("lead", tone(quota.tone))}>{ &quota.verdict }</p>
            { for quota.keys.iter().map(key) }
        </section>
    }
}

fn key(key: &QuotaKey) -> Html {
    html! {
        <div class="key" data-lines={lines(&key.hard.lines)}>
            <p><code>{ &key.key }</code><span class="aside">{ " at most " }</span>{ figure(&key.hard) }</p>
            for bar in &key.bars {
                <div class="fall taken">
                    <span class="label">{ &bar.label }</span>
                    <svg class="bar track" aria-hidden="true">
                        { span_of_bar("this-pod", 0.0, bar.share.min(key.hard_share)) }
                        { span_of_bar("short", key.hard_share, bar.share - key.hard_share) }
                        { bound(key.hard_share) }
                    </svg>
                    <span class={bar.is_over.then_some("bad")}>{ if bar.is_over { "✗ " } else { "" } }{ figure(&bar.amount) }</span>
                </div>
            }
        </div>
    }
}

fn workload(page: &Page, row: &RolloutRow) -> Html {
    let index = row.workload;
    html! {
        <li data-lines={lines(&row.name.lines)}>
            <button type="button" class="link" onclick={page.on(move || Action::OpenWorkload(index, Tab::Breakdown))}>{ prose(&row.name.text) }</button>
            { " " }<span class={row.pace.is_empty().then(|| tone(row.tone))}>{ format!("{} admitted.", row.admitted) }</span>
            if !row.pace.is_empty() {
                { " A rollout " }<strong class={tone(row.tone)}>{ &row.pace }</strong><span class="aside">{ format!(" ({}).", row.bounds) }</span>
            }
            if !row.remedy.is_empty() {
                <p class="aside">
                    { prose(&row.remedy) }{ " " }
                    { for row.fix.iter().map(|(number, title)| fix_button(page, FixRequest::Finding(*number), title)) }
                </p>
            }
        </li>
    }
}
