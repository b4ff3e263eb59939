//! The state of the page. The text lives in the editor, and everything else follows from it.

mod action;
mod keeping;
mod layout;
mod learning;
mod update;

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use podcalc_core::view::{Answer, Baseline, PanelKind, Question};
use wasm_bindgen::closure::Closure;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::answers::Tab;
use crate::host::{Editor, Host, OnChange, OnKept, OnReply, to_json};
use crate::lessons::Shelved;
use crate::link::OpenView;
use crate::setup::Setup;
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
        self.act(context, action)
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
}
