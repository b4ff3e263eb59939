//! The state of the page. The text lives in the editor, and everything else follows from it.

mod action;
mod keeping;
mod layout;
mod learning;

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use podcalc_core::view::{Answer, Baseline, PanelKind, Question};
use wasm_bindgen::closure::Closure;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::answers::Tab;
use crate::examples::{EXAMPLES, is_disposable};
use crate::host::{Editor, Host, OnChange, OnKept, OnReply, to_json};
use crate::lessons::Shelved;
use crate::link::OpenView;
use crate::setup::Setup;
use crate::{export, files};
pub use action::{Action, Page};
use keeping::{Home, Opening};
use learning::Learning;

/// A shorter wait is not worth a sign.
const PATIENCE_MS: u32 = 200;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub setup: Setup,
}

struct Toast {
    text: String,
    can_undo: bool,
}

pub struct App {
    page: Page,
    home: Home,
    link_problem: Option<String>,
    is_read_only: bool,
    is_sharing: bool,
    learning: Option<Learning>,
    shelved: Option<Shelved>,
    editor_parent: NodeRef,
    editor: Option<Editor>,
    opening_text: String,
    question: Question,
    baseline: Option<Baseline>,
    tab: Tab,
    /// The answer for the text as it is now.
    latest: Option<Rc<Answer>>,
    /// The answer on screen, which is an older one while an edit has broken the text.
    shown: Option<Rc<Answer>>,
    /// The text was swapped whole, so the answer on screen has nothing to do with it.
    is_replaced: bool,
    /// The app made the latest edit itself, so its toast and selection stand.
    is_own_edit: bool,
    /// The latest question has no answer yet.
    is_waiting: bool,
    is_slow: bool,
    patience: Option<Timeout>,
    failure: Option<String>,
    toast: Option<Toast>,
    is_unsaved: bool,
    on_change: OnChange,
    on_reply: OnReply,
    on_kept: OnKept,
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { host, setup } = context.props();
        let Opening { home, link, lesson, shelved, problem } = Opening::of(setup, host);
        let tabs = Tab::offered(&setup.views);
        let tab = Tab::named(&link.open.view).filter(|tab| tabs.contains(tab)).or(tabs.first().copied());
        let act = context.link().callback(|action| action);
        let (edited, replied, kept) = (act.clone(), act.clone(), act.clone());
        Self {
            page: Page { host: host.clone(), options: link.options, tabs, act },
            home,
            link_problem: problem,
            is_read_only: setup.read_only,
            is_sharing: false,
            learning: lesson.map(|lesson| Learning { lesson, guess: None }),
            shelved,
            editor_parent: NodeRef::default(),
            editor: None,
            opening_text: link.text,
            question: link.open.question,
            baseline: None,
            tab: tab.unwrap_or(Tab::Breakdown),
            latest: None,
            shown: None,
            is_replaced: false,
            is_own_edit: false,
            is_waiting: true,
            is_slow: false,
            patience: None,
            failure: None,
            toast: None,
            is_unsaved: false,
            on_change: Closure::new(move |replaced| edited.emit(Action::Edited { replaced })),
            on_reply: Closure::new(move |answer: Option<Vec<u8>>, failure: Option<String>| {
                let answer = answer.ok_or(failure.unwrap_or_default());
                replied.emit(Action::Answered(
                    answer.and_then(|bytes| postcard::from_bytes(&bytes).map_err(|error| error.to_string())),
                ));
            }),
            on_kept: Closure::new(move |is_kept| kept.emit(Action::Kept(is_kept))),
        }
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        if let Some(parent) = self.editor_parent.cast::<HtmlElement>().filter(|_| is_first) {
            self.editor = Some(self.page.host.create_editor(
                &parent,
                &std::mem::take(&mut self.opening_text),
                self.is_read_only,
                &self.on_change,
            ));
            self.start_keeping();
            self.ask();
        }
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        let Some(editor) = &self.editor else { return false };
        match action {
            Action::LoadExample(_) | Action::Append(_) | Action::Fix(_) | Action::OpenFiles(_) if self.is_read_only => {
                return false;
            }
            Action::Edited { replaced } => return self.edited(replaced),
            Action::Answered(answer) => {
                if !self.page.host.is_waiting() {
                    (self.is_waiting, self.is_slow, self.patience) = (false, false, None);
                }
                match answer {
                    Ok(answer) => self.answered(answer.into()),
                    Err(failure) => self.failure = Some(failure),
                }
            }
            Action::Slow => self.is_slow = true,
            Action::SetOptions(options) => {
                self.page.options = *options;
                self.is_replaced = true;
                self.ask();
                self.page.host.keep_with(&self.form(self.home), true);
            }
            Action::ShowTab(tab) => {
                self.tab = tab;
                self.ask();
            }
            Action::OpenWorkload(workload, tab) => {
                self.tab = self.page.tabs.iter().copied().find(|offered| *offered == tab).unwrap_or(self.tab);
                return Component::update(self, context, Action::ShowWorkload(Some(workload)));
            }
            Action::Fix(request) => {
                let (host, options) = (self.page.host.clone(), to_json(&self.page.options));
                context.link().send_future(async move {
                    Action::Fixed(host.fix(&options, &to_json(&request)).await.is_truthy())
                });
            }
            Action::Fixed(is_done) => {
                let text = if is_done { "The text was changed." } else { "The text has changed since. Try again." };
                self.toast = Some(Toast { text: text.into(), can_undo: is_done });
            }
            Action::PinBaseline => {
                let pinned = Baseline::Pinned { text: editor.text(), options: self.page.options.clone().into() };
                return Component::update(self, context, Action::SetBaseline(Some(pinned)));
            }
            Action::SetBaseline(baseline) => {
                self.baseline = baseline;
                self.ask();
            }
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
            Action::Append(text) => editor.append(&text),
            Action::OpenFiles(list) => context.link().send_future(async { Action::FilesRead(files::read(list).await) }),
            Action::FilesRead(Ok(text)) if is_disposable(&editor.text()) => self.replace_text(&text, ""),
            Action::FilesRead(Ok(text)) => {
                editor.append(&text);
                self.is_own_edit = true;
                self.toast = Some(Toast { text: "Added below your text.".into(), can_undo: true });
            }
            Action::FilesRead(Err(text)) | Action::Tell(text) => self.toast = Some(Toast { text, can_undo: false }),
            Action::Clear => self.replace_text("", "Your text was cleared."),
            Action::Undo => editor.undo(),
            Action::Dismiss => self.toast = None,
            Action::Kept(is_kept) => return std::mem::replace(&mut self.is_unsaved, !is_kept) == is_kept,
            Action::ShowShelf(shelved) => self.shelved = shelved,
            Action::Guess(index) => {
                self.learning.iter_mut().for_each(|open| open.guess = Some(index));
                self.latest.iter().for_each(|answer| editor.mark_notices(&answer.overview.notices));
            }
            Action::ChangeLesson => _ = self.change_lesson(),
            Action::ShowShare(is_sharing) => self.is_sharing = is_sharing,
            Action::Export(format) => export::run(&self.page, format, &self.full_question()),
            Action::LeaveLink { replace_draft } => self.leave_link(replace_draft),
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
        self.layout()
    }
}

impl App {
    fn ask(&mut self) {
        let act = self.page.act.clone();
        self.is_waiting = true;
        self.page.host.keep_with(&self.form(self.home), false);
        self.patience.get_or_insert_with(|| Timeout::new(PATIENCE_MS, move || act.emit(Action::Slow)));
        self.page.host.ask(&to_json(&self.page.options), &to_json(&self.full_question()), &self.on_reply);
    }

    fn full_question(&self) -> Question {
        let panel = self.tab.panel();
        Question {
            panel,
            baseline: self.baseline.clone().filter(|_| panel == Some(PanelKind::Compare)),
            ..self.question.clone()
        }
    }

    fn open_view(&self) -> OpenView {
        OpenView { view: self.tab.name().into(), question: self.question.clone() }
    }

    fn edited(&mut self, replaced: bool) -> bool {
        let by_visitor = !std::mem::take(&mut self.is_own_edit);
        self.is_replaced |= replaced;
        if replaced && by_visitor {
            (self.question, self.learning, self.shelved) = Default::default();
        }
        self.ask();
        let had_problem = self.link_problem.take().is_some();
        (by_visitor && self.toast.take().is_some()) || had_problem || replaced
    }

    fn answered(&mut self, answer: Rc<Answer>) {
        let now = &answer.overview;
        let just_broke =
            |shown: &Rc<Answer>| now.errors > shown.overview.errors && now.objects < shown.overview.objects;
        if std::mem::take(&mut self.is_replaced) || !self.shown.as_ref().is_some_and(just_broke) {
            self.shown = Some(answer.clone());
        }
        if let Some(editor) = self.editor.as_ref().filter(|_| !self.awaits_guess()) {
            editor.mark_notices(&now.notices);
        }
        self.failure = None;
        self.latest = Some(answer);
    }

    fn replace_text(&mut self, text: &str, if_something_is_lost: &str) {
        let Some(editor) = &self.editor else { return };
        let old = editor.text();
        self.page.options.scenario = Default::default();
        self.toast = (!is_disposable(&old)).then(|| Toast { text: if_something_is_lost.into(), can_undo: true });
        (self.question, self.learning, self.shelved) = Default::default();
        // The editor reports no change when both are empty.
        self.is_own_edit = !(old.is_empty() && text.is_empty());
        editor.replace(text);
    }
}
