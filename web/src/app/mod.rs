//! The state of the page. The text lives in the editor, and everything else follows from it.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::file::FileList;
use gloo::timers::callback::Timeout;
use podcalc_core::Options;
use podcalc_core::view::{Answer, Question};
use wasm_bindgen::closure::Closure;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::answers::Tab;
use crate::draft::Draft;
use crate::examples::{EXAMPLES, is_disposable};
use crate::host::{Editor, Host, OnChange, OnReply, to_json};
use crate::widgets::{lines_at, sometimes};
use crate::{files, notices, results, toolbar};

const SAVE_DELAY_MS: u32 = 400;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
}

pub enum Action {
    Edited { replaced: bool },
    Answered(Result<Box<Answer>, String>),
    SetOptions(Options),
    ShowTab(Tab),
    ShowWorkload(Option<usize>),
    ShowNode(String),
    LoadExample(usize),
    Append(&'static str),
    OpenFiles(FileList),
    FilesRead(Result<String, String>),
    Clear,
    Undo,
    Dismiss,
    Save,
    Light(Vec<u32>),
    GoTo(u32),
}

/// What every view needs.
#[derive(Clone, PartialEq)]
pub struct Page {
    pub host: Host,
    pub options: Options,
    pub act: Callback<Action>,
}

impl Page {
    pub fn on<E>(&self, action: impl Fn() -> Action + 'static) -> Callback<E> {
        self.act.reform(move |_| action())
    }
}

struct Toast {
    text: String,
    can_undo: bool,
}

pub struct App {
    page: Page,
    editor_parent: NodeRef,
    editor: Option<Editor>,
    opening_text: String,
    question: Question,
    tab: Tab,
    /// The answer for the text as it is now.
    latest: Option<Rc<Answer>>,
    /// The answer on screen, which is an older one while an edit has broken the text.
    shown: Option<Rc<Answer>>,
    /// The text was swapped whole, so the answer on screen has nothing to do with it.
    is_replaced: bool,
    /// The app made the latest edit itself, so its toast and selection stand.
    is_own_edit: bool,
    failure: Option<String>,
    toast: Option<Toast>,
    is_unsaved: bool,
    pending_save: Option<Timeout>,
    on_change: OnChange,
    on_reply: OnReply,
    _on_leave: EventListener,
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let draft = Draft::load().unwrap_or_else(|| Draft::new(EXAMPLES[0].text.into(), Options::default()));
        let act = context.link().callback(|action| action);
        let (edited, replied, left) = (act.clone(), act.clone(), act.clone());
        Self {
            page: Page { host: context.props().host.clone(), options: draft.options, act },
            editor_parent: NodeRef::default(),
            editor: None,
            opening_text: draft.text,
            question: Question::default(),
            tab: Tab::Breakdown,
            latest: None,
            shown: None,
            is_replaced: false,
            is_own_edit: false,
            failure: None,
            toast: None,
            is_unsaved: false,
            pending_save: None,
            on_change: Closure::new(move |replaced| edited.emit(Action::Edited { replaced })),
            on_reply: Closure::new(move |answer: Option<String>, failure: Option<String>| {
                let answer = answer.ok_or(failure.unwrap_or_default());
                replied.emit(Action::Answered(
                    answer.and_then(|json| serde_json::from_str(&json).map_err(|error| error.to_string())),
                ));
            }),
            _on_leave: EventListener::new(&gloo::utils::window(), "pagehide", move |_| left.emit(Action::Save)),
        }
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        if let Some(parent) = self.editor_parent.cast::<HtmlElement>().filter(|_| is_first) {
            self.editor =
                Some(self.page.host.create_editor(&parent, &std::mem::take(&mut self.opening_text), &self.on_change));
            self.ask();
        }
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        let Some(editor) = &self.editor else { return false };
        match action {
            Action::Edited { replaced } => return self.edited(replaced),
            Action::Answered(Ok(answer)) => self.answered(answer.into()),
            Action::Answered(Err(failure)) => self.failure = Some(failure),
            Action::SetOptions(options) => {
                self.page.options = options;
                self.is_replaced = true;
                self.changed();
            }
            Action::ShowTab(tab) => self.tab = tab,
            Action::ShowWorkload(workload) => {
                self.question.workload = workload;
                self.is_replaced = true;
                self.ask();
            }
            Action::ShowNode(node) => {
                self.question.node = Some(node);
                self.ask();
            }
            Action::LoadExample(index) => {
                let Some(example) = EXAMPLES.get(index) else { return false };
                self.replace_text(example.text, "The example replaced your text.");
                (self.tab, self.question.workload) = (example.tab, example.workload);
            }
            Action::Append(text) => editor.append(text),
            Action::OpenFiles(list) => context.link().send_future(async { Action::FilesRead(files::read(list).await) }),
            Action::FilesRead(Ok(text)) if is_disposable(&editor.text()) => self.replace_text(&text, ""),
            Action::FilesRead(Ok(text)) => {
                editor.append(&text);
                self.is_own_edit = true;
                self.toast = Some(Toast { text: "Added below your text.".into(), can_undo: true });
            }
            Action::FilesRead(Err(text)) => self.toast = Some(Toast { text, can_undo: false }),
            Action::Clear => self.replace_text("", "Your text was cleared."),
            Action::Undo => editor.undo(),
            Action::Dismiss => self.toast = None,
            Action::Save => return self.save(),
            Action::Light(lines) => {
                editor.light(&lines);
                return false;
            }
            Action::GoTo(line) => {
                editor.go_to(line);
                return false;
            }
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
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
        html! {
            <div class="app" onclick={go_to} ondrop={drop} ondragover={|event: DragEvent| event.prevent_default()}
                onmouseover={page.act.reform(move |event: MouseEvent| light(&event))}
                onfocusin={page.act.reform(move |event: FocusEvent| light(&event))}>
                { toolbar::view(page, overview.map(|overview| overview.release)) }
                <main>
                    <section class="input" aria-label="Input">
                        <div class="editor" ref={&self.editor_parent} />
                        { self.toast() }
                        { notices::view(overview, self.is_unsaved) }
                    </section>
                    <section class="output" aria-label="Answers">
                        if let Some(failure) = &self.failure {
                            <p class="banner bad" role="alert">{ format!("The engine could not answer: {failure}. Your text is safe, and the next edit tries again.") }</p>
                        } else if is_stale {
                            <p class="banner caution" role="status">{ "The text has an error, so this is the last good result." }</p>
                        }
                        <div class={classes!("results", is_stale.then_some("stale"))} inert={is_stale}>
                            { for self.shown.iter().map(|answer| results::view(page, answer, self.tab)) }
                        </div>
                    </section>
                </main>
            </div>
        }
    }
}

impl App {
    fn ask(&self) {
        if let Some(editor) = &self.editor {
            self.page.host.ask(editor, &to_json(&self.page.options), &to_json(&self.question), &self.on_reply);
        }
    }

    fn changed(&mut self) {
        self.ask();
        let act = self.page.act.clone();
        self.pending_save = Some(Timeout::new(SAVE_DELAY_MS, move || act.emit(Action::Save)));
    }

    fn edited(&mut self, replaced: bool) -> bool {
        let by_visitor = !std::mem::take(&mut self.is_own_edit);
        self.is_replaced |= replaced;
        if replaced && by_visitor {
            self.question = Question::default();
        }
        self.changed();
        by_visitor && self.toast.take().is_some()
    }

    fn answered(&mut self, answer: Rc<Answer>) {
        let now = &answer.overview;
        let just_broke =
            |shown: &Rc<Answer>| now.errors > shown.overview.errors && now.objects < shown.overview.objects;
        if std::mem::take(&mut self.is_replaced) || !self.shown.as_ref().is_some_and(just_broke) {
            self.shown = Some(answer.clone());
        }
        if let Some(editor) = &self.editor {
            editor.mark_notices(&now.notices);
        }
        self.failure = None;
        self.latest = Some(answer);
    }

    fn replace_text(&mut self, text: &str, if_something_is_lost: &str) {
        let Some(editor) = &self.editor else { return };
        let old = editor.text();
        self.toast = (!is_disposable(&old)).then(|| Toast { text: if_something_is_lost.into(), can_undo: true });
        self.question = Question::default();
        // The editor reports no change when both are empty.
        self.is_own_edit = !(old.is_empty() && text.is_empty());
        editor.replace(text);
    }

    /// Only after a change, so that leaving an idle tab cannot overwrite a newer draft.
    fn save(&mut self) -> bool {
        let Some(editor) = self.pending_save.take().and(self.editor.as_ref()) else { return false };
        let draft = Draft::new(editor.text(), self.page.options.clone());
        let is_unsaved = if draft.text.trim().is_empty() {
            Draft::clear();
            false
        } else {
            !draft.save()
        };
        std::mem::replace(&mut self.is_unsaved, is_unsaved) != is_unsaved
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
