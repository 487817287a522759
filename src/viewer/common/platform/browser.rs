//! A web page. `web/host.js` has the other side.

use eframe::egui;
use std::path::PathBuf;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = takeGivenFile)]
    fn take_given_file() -> Option<String>;

    #[wasm_bindgen(js_name = pickFile)]
    fn open_picker();

    #[wasm_bindgen(js_name = setTitle)]
    fn set_page_title(title: &str);

    #[wasm_bindgen(js_name = ownPage)]
    pub fn own_page() -> Option<String>;

    /// Puts it in the address bar.
    #[wasm_bindgen(js_name = showLink)]
    pub fn show_link(link: &str);

    #[wasm_bindgen(js_name = noteUnsavedDrawing)]
    pub fn note_unsaved_drawing(has_one: bool);

    pub fn graphics() -> Option<String>;

    #[wasm_bindgen(js_name = describeMachine)]
    pub fn describe_machine() -> String;

    #[wasm_bindgen(js_name = describeCanvas)]
    fn describe_canvas(text: &str);
}

/// A file that the user has picked, dropped or pasted since the last pass.
pub fn given_file(_: &egui::Context) -> Option<PathBuf> {
    take_given_file().map(PathBuf::from)
}

pub fn pick_file() -> bool {
    open_picker();
    true
}

pub fn set_title(_: &egui::Context, title: String) {
    set_page_title(&title);
}

pub fn describe_window(text: impl FnOnce() -> String) {
    describe_canvas(&text());
}

/// Every thread gives way to the page.
pub fn make_way_for_the_window() {}

pub fn trace(_: std::fmt::Arguments<'_>) {}
