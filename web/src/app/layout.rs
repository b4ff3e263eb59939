//! The frame around the editor and the answers.

use std::rc::Rc;

use yew::prelude::*;

use super::{Action, App, Home};
use crate::share::ShareDialog;
use crate::widgets::{lines_at, sometimes};
use crate::{lessons, notices, results, toolbar};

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
        let is_stale = self.failure.is_some()
            || self.shown.as_ref().zip(self.latest.as_ref()).is_some_and(|(shown, latest)| !Rc::ptr_eq(shown, latest));
        let is_embedded = self.home == Home::Embedded;
        html! {
            <div class={classes!("app", is_embedded.then_some("embedded"), self.is_read_only.then_some("read-only"))} onclick={go_to} ondrop={drop} ondragover={|event: DragEvent| event.prevent_default()}
                onmouseover={page.act.reform(move |event: MouseEvent| light(&event))}
                onfocusin={page.act.reform(move |event: FocusEvent| light(&event))}>
                if !is_embedded {
                    { toolbar::view(page, overview.map(|overview| overview.release)) }
                }
                { self.link_bar() }
                <div class="panes" role={(!is_embedded).then_some("main")}>
                    <section class="input" aria-label="Input">
                        <div class="editor" ref={&self.editor_parent} />
                        { self.toast() }
                        { notices::view(page, overview.filter(|_| !self.awaits_guess()), self.is_unsaved) }
                    </section>
                    <section class="output" aria-label="Answers" aria-busy={self.is_waiting.to_string()}>
                        if let Some(failure) = &self.failure {
                            <p class="banner bad" role="alert">{ format!("The engine could not answer: {failure}. Your text is safe, and the next edit tries again.") }</p>
                        } else if is_stale {
                            <p class="banner caution" role="status">{ "The text has an error, so this is the last good result." }</p>
                        }
                        if let Some(shelved) = self.shelved {
                            { lessons::shelf(page, shelved) }
                        } else {
                            { self.guide() }
                            <div class={classes!("results", is_stale.then_some("stale"))} inert={is_stale}>
                                { for self.shown.iter().filter(|_| !self.awaits_guess()).map(|answer| results::view(page, answer, self.tab, self.baseline.as_ref())) }
                            </div>
                        }
                    </section>
                    <p class="working" role="status">if self.is_slow { { "Working…" } }</p>
                </div>
                if self.is_sharing {
                    <ShareDialog page={page.clone()} view={self.open_view()} />
                }
            </div>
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
                        <span>{ "This is a lesson. Your own text is untouched." }</span>
                        <button type="button" class="link" onclick={leave(false)}>{ "Leave it" }</button>
                    </p>
                } else if self.home == (Home::Link { has_draft: true }) {
                    <p class="link-bar">
                        <span>{ "This came from a link. Your own draft is untouched." }</span>
                        <button type="button" class="link" onclick={leave(false)}>{ "Back to my draft" }</button>
                        <button type="button" class="link" onclick={leave(true)}>{ "Replace my draft with this" }</button>
                    </p>
                } else if self.home == (Home::Link { has_draft: false }) {
                    <p class="link-bar">
                        <span>{ "This came from a link." }</span>
                        <button type="button" class="link" onclick={leave(true)}>{ "Keep it as my draft" }</button>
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
                if toast.can_undo {
                    <button type="button" onclick={self.page.on(|| Action::Undo)}>{ "Undo" }</button>
                }
                <button type="button" class="quiet" aria-label="Dismiss" onclick={self.page.on(|| Action::Dismiss)}>{ "×" }</button>
            </div>
        }
    }
}
