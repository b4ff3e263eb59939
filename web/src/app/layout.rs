//! The frame of the page and its input pane. Here and in `output.rs`, each view gets its data and its callbacks.

use yew::prelude::*;

use super::{Action, App, Source};
use crate::controls::{Binding, button, filter_map};
use crate::lessons::LessonList;
use crate::link_bar::{self, Opened};
use crate::share::ShareDialog;
use crate::widgets::lines_at;
use crate::{file_tabs, paper, status, toolbar};

impl App {
    pub(super) fn layout(&self) -> Html {
        let is_embedded = self.source == Source::Embedded;
        let presenting = self.is_presenting.then_some("presenting");
        html! {
            <div
                class={classes!("app", is_embedded.then_some("embedded"), self.is_read_only.then_some("read-only"), presenting)}
                onclick={filter_map(&self.dispatch, go_to_line)}
                ondrop={filter_map(&self.dispatch, open_dropped_files)}
                ondragover={|event: DragEvent| event.prevent_default()}
                onmouseover={self.dispatch.reform(|event: MouseEvent| highlight(&event))}
                onfocusin={self.dispatch.reform(|event: FocusEvent| highlight(&event))}
            >
                if !is_embedded {
                    { self.toolbar() }
                }
                { self.link_bar() }
                { paper::preface(self.is_waiting) }
                <div class="panes" role={(!is_embedded).then_some("main")}>
                    { self.input_pane() }
                    { self.output_pane() }
                    <p class="working" role="status">{ self.is_slow.then_some("Working…") }</p>
                </div>
                { self.presenter_bar() }
                <div class="on-paper sheet" ref={&self.print_sheet} />
                if self.is_sharing {
                    { self.share_dialog() }
                }
            </div>
        }
    }

    /// A click handler that sends an action.
    pub(super) fn on_click(&self, action: fn() -> Action) -> Callback<MouseEvent> {
        self.dispatch.reform(move |_| action())
    }

    fn toolbar(&self) -> Html {
        toolbar::view(toolbar::Props {
            store: &self.store,
            has_manual: self.has_manual,
            options: Binding { value: &self.options, on_change: &self.on_options },
            release_in_use: self.latest_overview().map(|overview| overview.release),
            on_choose: self.dispatch.reform(Action::Choose),
            on_lessons: self.on_click(|| Action::ShowLessonList(Some(LessonList::Lessons))),
            on_open: self.dispatch.reform(Action::OpenFiles),
            on_clear: self.on_click(|| Action::Clear),
            on_share: self.on_click(|| Action::ShowShare(true)),
            on_export: self.dispatch.reform(Action::Export),
        })
    }

    fn link_bar(&self) -> Html {
        let opened = match self.source {
            Source::Embedded => None,
            _ if self.lesson.is_some() => Some(Opened::Lesson),
            Source::Link { has_draft: true } => Some(Opened::LinkOverDraft),
            Source::Link { has_draft: false } => Some(Opened::LinkWithoutDraft),
            Source::Draft => None,
        };
        link_bar::view(&link_bar::Props {
            error: self.opening_error.as_deref(),
            opened,
            draft: self.store.draft_durability(),
            on_leave: self.on_click(|| Action::LeaveLink),
            on_keep: self.on_click(|| Action::KeepAsDraft),
        })
    }

    fn input_pane(&self) -> Html {
        let noun = if self.source == Source::Draft { "the draft" } else { "this text" };
        html! {
            <section class="input" aria-label="Input">
                { self.file_tab_row() }
                <div class="editor" ref={&self.editor_parent} />
                { self.toast() }
                if let Some(overview) = self.visible_overview() {
                    { status::view(&overview.summary, self.saved, noun) }
                } else if self.failure.is_some() {
                    { status::view("This text was not read.", self.saved, noun) }
                }
            </section>
        }
    }

    fn file_tab_row(&self) -> Html {
        let is_embedded = self.source == Source::Embedded;
        file_tabs::view(&file_tabs::Props {
            tabs: self.file_tabs(),
            is_embedded,
            on_show: self.dispatch.reform(Action::ShowFile),
            on_close: self.dispatch.reform(Action::CloseFile),
            on_add: self.on_click(|| Action::NewFile),
            on_reset: (is_embedded && self.is_edited).then(|| self.on_click(|| Action::Reset)),
        })
    }

    /// The element is there even without a toast, so that a screen reader announces the next one.
    fn toast(&self) -> Html {
        let Some(toast) = &self.toast else { return html! { <div role="status" /> } };
        let on_dismiss = self.on_click(|| Action::DismissToast);
        html! {
            <div class="toast" role="status">
                <span>{ &toast.text }</span>
                if toast.undo.is_some() {
                    { button("acts-once", "Undo", self.on_click(|| Action::Undo)) }
                }
                <button type="button" class="quiet" aria-label="Dismiss" onclick={on_dismiss}>{ "×" }</button>
            </div>
        }
    }

    fn share_dialog(&self) -> Html {
        let view = self.shared_view();
        let workload = view.workload.and_then(|_| self.open_in_latest()?.shortest_name.clone());
        html! {
            <ShareDialog
                host={self.host.clone()}
                options={self.options.clone()}
                {view}
                {workload}
                is_stale={self.is_stale()}
                on_close={self.dispatch.reform(|_| Action::ShowShare(false))}
            />
        }
    }
}

fn highlight(event: &Event) -> Action {
    Action::Highlight(lines_at(event, "[data-lines]"))
}

fn go_to_line(event: MouseEvent) -> Option<Action> {
    lines_at(&event, ".ref").first().copied().map(Action::GoToLine)
}

fn open_dropped_files(event: DragEvent) -> Option<Action> {
    let files = event.data_transfer()?.files()?;
    // Dropped text is left to the editor.
    if files.length() == 0 {
        return None;
    }
    event.prevent_default();
    Some(Action::OpenFiles(files.into()))
}
