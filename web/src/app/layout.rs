//! The frame around the editor and the answers.

use std::rc::Rc;

use podcalc_view::{Answer, Overview};
use yew::prelude::*;

use super::{Action, App, Home};
use crate::host::Failure;
use crate::share::ShareDialog;
use crate::table::Table;
use crate::widgets::{lines_at, sometimes};
use crate::{lessons, notices, paper, results, toolbar, workload_name};

/// It promises nothing about storage, because the status line says how long the text lasts.
fn failure_in_words(failure: &Failure) -> String {
    match failure {
        Failure::TooLarge => "This text is too large: the page takes up to 64 MiB. It is still in the editor. \
            Shorten it, or use the podcalc command, which takes up to 1 GiB."
            .into(),
        Failure::Other(cause) => {
            format!(
                "The engine could not answer: {cause}. Your text is still in the editor, and the next edit tries again."
            )
        }
    }
}

impl App {
    pub(super) fn layout(&self) -> Html {
        let page = &self.page;
        let overview = self.latest.as_ref().map(|answer| &answer.overview);
        let light = |event: &Event| Action::Light(lines_at(event, "[data-lines]"));
        let go_to =
            sometimes(&page.act, |event: MouseEvent| lines_at(&event, ".ref").first().copied().map(Action::GoTo));
        let drop = sometimes(&page.act, |event: DragEvent| {
            let files = event.data_transfer()?.files().filter(|files| files.length() > 0)?;
            event.prevent_default();
            Some(Action::OpenFiles(files.into()))
        });
        let is_stale = self.is_stale();
        let is_embedded = self.home == Home::Embedded;
        let noun = if self.home == Home::Draft { "the draft" } else { "this text" };
        html! {
            <div class={classes!("app", is_embedded.then_some("embedded"), self.is_read_only.then_some("read-only"))} onclick={go_to} ondrop={drop} ondragover={|event: DragEvent| event.prevent_default()}
                onmouseover={page.act.reform(move |event: MouseEvent| light(&event))}
                onfocusin={page.act.reform(move |event: FocusEvent| light(&event))}>
                if !is_embedded {
                    { toolbar::view(page, overview.map(|overview| overview.release)) }
                }
                { self.link_bar() }
                { paper::preface(self.is_waiting) }
                <div class="panes" role={(!is_embedded).then_some("main")}>
                    <section class="input" aria-label="Input">
                        <div class="editor" ref={&self.editor_parent} />
                        { self.toast() }
                        if let Some(overview) = self.overview() {
                            { notices::view(page, overview) }
                            { notices::status(&overview.summary, self.saved, noun) }
                        } else if self.failure.is_some() {
                            { notices::status("This text was not read.", self.saved, noun) }
                        }
                    </section>
                    <section class="output" aria-label="Answers" aria-busy={self.is_waiting.to_string()}>
                        if let Some(failure) = &self.failure {
                            <p class="banner bad" role="alert">{ failure_in_words(failure) }</p>
                        } else if is_stale {
                            <p class="banner caution" role="status">{ "The text has an error, so this is the last good result." }</p>
                        }
                        if let Some(shelved) = self.shelved {
                            { lessons::shelf(page, shelved) }
                        } else {
                            { self.guide() }
                            <div class={classes!("results", is_stale.then_some("stale"))} inert={is_stale}>
                                { for self.shown.iter().filter(|_| !self.awaits_guess()).map(|answer| results::view(page, answer, self.tab, self.baseline.as_ref(), self.table(answer))) }
                            </div>
                        }
                    </section>
                    <p class="working" role="status">if self.is_slow { { "Working…" } }</p>
                </div>
                <div class="on-paper sheet" ref={&self.sheet} />
                if self.is_sharing {
                    { self.share_dialog() }
                }
            </div>
        }
    }

    /// Of the text as it is now, unless that would give a lesson's question away.
    pub(super) fn overview(&self) -> Option<&Overview> {
        if self.awaits_guess() {
            return None;
        }
        Some(&self.latest.as_ref()?.overview)
    }

    fn table(&self, answer: &Rc<Answer>) -> Html {
        html! { <Table answer={answer.clone()} settings={self.table.clone()} on_change={self.page.act.reform(Action::SetTable)} on_open={&self.on_open_workload} /> }
    }

    fn share_dialog(&self) -> Html {
        let view = self.shared_view();
        let workload = view.workload.and_then(|index| workload_name::shortest(self.latest_rows(), index));
        html! {
            <ShareDialog host={self.page.host.clone()} options={self.page.options.clone()} {view} {workload}
                is_stale={self.is_stale()} on_close={self.page.on(|| Action::ShowShare(false))} />
        }
    }

    /// What the bar may promise about the draft, which it calls `noun`.
    fn draft_promise(&self, noun: &str) -> String {
        match self.store.draft_keeping().risk() {
            None => format!("Your own {noun} is untouched."),
            Some(risk) => {
                format!("Your own {noun} is still here, but this browser will not store it, so {risk} loses it.")
            }
        }
    }

    /// One element whatever it holds, so that the editor after it is never rebuilt.
    fn link_bar(&self) -> Html {
        let leave = |replace_draft| self.page.on(move || Action::LeaveLink { replace_draft });
        html! {
            <div>
                if let Some(problem) = &self.link_problem {
                    <p class="link-bar bad" role="alert">{ problem }</p>
                }
                if self.learning.is_some() && self.home != Home::Embedded {
                    <p class="link-bar">
                        <span>{ "This is a lesson. " }{ self.draft_promise("text") }</span>
                        <button type="button" class="link acts-once" onclick={leave(false)}>{ "Leave it" }</button>
                    </p>
                } else if self.home == (Home::Link { has_draft: true }) {
                    <p class="link-bar">
                        <span>{ "This came from a link. " }{ self.draft_promise("draft") }</span>
                        <button type="button" class="link acts-once" onclick={leave(false)}>{ "Back to my draft" }</button>
                        <button type="button" class="link acts-once" onclick={leave(true)}>{ "Replace my draft with this" }</button>
                    </p>
                } else if self.home == (Home::Link { has_draft: false }) {
                    <p class="link-bar">
                        <span>{ "This came from a link." }</span>
                        <button type="button" class="link acts-once" onclick={leave(true)}>{ "Keep it as my draft" }</button>
                    </p>
                }
            </div>
        }
    }

    fn toast(&self) -> Html {
        let Some(toast) = &self.toast else { return html! { <div role="status" /> } };
        html! {
            <div class="toast" role="status">
                <span>{ &toast.text }</span>
                if toast.undo.is_some() {
                    <button type="button" class="acts-once" onclick={self.page.on(|| Action::Undo)}>{ "Undo" }</button>
                }
                <button type="button" class="quiet" aria-label="Dismiss" onclick={self.page.on(|| Action::Dismiss)}>{ "×" }</button>
            </div>
        }
    }
}
