//! What a link holds once it is inflated: opened, analysed with its options, and shared again.

#![no_main]

#[path = "../../../../web/src/draft.rs"]
#[expect(dead_code, reason = "a link needs one function of it")]
mod draft;
#[path = "../../../../web/src/link.rs"]
mod link;

libfuzzer_sys::fuzz_target!(|json: &str| {
    let (link, _) = link::Link::parse(json);
    podcalc_fuzz::check(&link.text, &link.options);
    podcalc_view::share::prepare(&link.text, &link.options, false);
});
