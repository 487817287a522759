//! The Collatz explorer. These windows have no graphics device, so the processor draws every fractal.

use super::user::User;
use crate::simulation::Setup;
use crate::viewer::collatz::{CollatzSettings, View};
use crate::viewer::common::shell::Mode;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use teem_collatz::Viewport;
use teem_collatz::coral::{Coral, Drawing};
use teem_collatz::walk::Walk;
use teem_core::board::Size;
use teem_pictures::Palette;

impl User {
    fn exploring() -> Self {
        Self::explore_in(tempfile::tempdir().unwrap())
    }

    fn explore_in(folder: tempfile::TempDir) -> Self {
        let setup = Setup::new().size(Size::square(32));
        let mut user = Self::launch(Mode::Collatz, setup, folder);
        // Small pictures are quick.
        user.harness.set_size(egui::vec2(600.0, 640.0));
        user.finish();
        user
    }

    fn collatz(&self) -> &CollatzSettings {
        &self.app().collatz.settings
    }

    /// Waits for the walk, the picture and any export.
    fn finish(&mut self) {
        self.wait();
        while self.app().collatz.is_busy() {
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.wait();
        }
        self.wait();
    }

    fn set(&mut self, field: Key, text: &str) {
        self.press(field);
        self.enter(text);
    }

    fn screen(&self) -> [f64; 2] {
        [self.app().canvas().width().into(), self.app().canvas().height().into()]
    }

    fn position_in(&self, viewport: Viewport, point: [f64; 2]) -> Pos2 {
        let [x, y] = viewport.pixel_of(point, self.screen());
        self.app().canvas().min + egui::vec2(x as f32, y as f32)
    }

    fn drag_between(&mut self, from: Pos2, to: Pos2) {
        let button = PointerButton::Primary;
        let modifiers = Modifiers::NONE;
        let change = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        for event in [Event::PointerMoved(from), change(from, true), Event::PointerMoved(to), change(to, false)] {
            self.harness.event(event);
        }
        self.wait();
    }

    fn click_at(&mut self, position: Pos2) {
        self.drag_between(position, position);
    }

    fn zoom_at(&mut self, position: Pos2, factor: f32) {
        self.send(Event::PointerMoved(position));
        self.send(Event::Zoom(factor));
    }

    /// Fills in the export dialog, and confirms it.
    fn export(&mut self, name: &str, size: &str) {
        self.command(Key::E);
        self.send(Event::Text(self.path(name).display().to_string()));
        self.harness.get_by_role_and_label(Role::TextInput, "Size in pixels").focus();
        self.wait();
        self.command(Key::A);
        self.enter(size);
    }
}

#[test]
fn a_walk_is_read_stepped_through_and_played() {
    let mut user = User::exploring();
    assert!(user.sees("111 steps") && user.sees("9,232") && user.sees("27 is odd, so triple it"));
    user.click("Step");
    assert!(user.sees("Step 1 of 111") && user.sees("82 is even, so halve it"));
    user.set(Key::G, "78");
    user.click("Back");
    assert!(user.sees("9,232 is even"));
    user.click("Play");
    while !user.sees("1 is the end") {
        assert!(user.sees("Pause"));
        user.harness.step();
    }
    user.click("Logarithmic scale");
    assert!(!user.collatz().walk.logarithmic);

    user.set(Key::S, "2^100");
    user.finish();
    assert!(user.sees("Step 0 of 100") && user.sees("126765…205376 (31 digits)"));
    user.click("Random");
    user.finish();
    assert_eq!(user.app().collatz.walker.walk().unwrap().start, user.collatz().walk.start);
    assert!(user.collatz().walk.start.number.bits() <= 40);
}

#[test]
fn the_chart_zooms_and_turns_its_page_to_follow_the_step() {
    let mut user = User::exploring();
    user.zoom_at(user.app().canvas().center(), 5.0);
    let [first, last] = user.app().collatz.chart.steps.unwrap();
    assert!(first > 10.0 && (last - first - 111.0 / 5.0).abs() < 0.01, "{first} to {last}");
    user.finish();
    user.click_at(user.app().canvas().center());
    assert!((first..last).contains(&(user.app().collatz.walker.step() as f64)));
    user.set(Key::G, "111");
    assert!(user.app().collatz.chart.steps.unwrap()[1] > 110.99);
    user.click("Fit");
    assert_eq!(user.app().collatz.chart.steps, None);
}

#[test]
fn a_long_walk_leaves_the_last_one_in_view_and_can_be_stopped() {
    let mut user = User::exploring();
    user.set(Key::S, "2^400000-1");
    assert!(user.sees("Walking") && user.sees("111 steps"));
    user.click("Stop");
    assert!(!user.sees("Walking") && user.sees("111 steps"));
    assert_eq!(*user.collatz(), CollatzSettings::default());
}

#[test]
fn bad_values_say_why_and_change_nothing() {
    let mut user = User::exploring();
    for (field, text, message) in [
        (Key::S, "0", "is below 1"),
        (Key::S, "-27", "is below 1"),
        (Key::S, "2.5", "is not a whole number"),
        (Key::S, "many", "is not a whole number"),
        (Key::S, "2^999999", "is too large"),
        (Key::G, "112", "from 0 to 111"),
        (Key::C, "0", "is not a count"),
        (Key::C, "1e7", "from 1 to 1,000,000"),
        (Key::E, "NaN", "is not an angle"),
        (Key::M, "3", "is not a point"),
        (Key::W, "0", "is not a width"),
        (Key::I, "-1", "is not a number of iterations"),
        (Key::U, "inf", "is not a radius"),
    ] {
        user.set(field, text);
        assert!(user.sees(message), "{text}");
        user.press(Key::Escape);
        assert_eq!(CollatzSettings { view: View::Walk, ..user.collatz().clone() }, CollatzSettings::default());
    }
    user.click("Walk");
    assert!(user.sees("Step 0 of 111"));
}

#[test]
fn the_coral_follows_a_slider_while_it_is_held() {
    let mut user = User::exploring();
    user.set(Key::C, "10");
    user.finish();
    assert!(user.sees("10 paths in 22 strokes"));
    let button = PointerButton::Primary;
    let modifiers = Modifiers::NONE;
    for (slider, share) in [("Count slider", 0.45), ("Even slider", 0.8), ("Odd slider", 0.1)] {
        let before = user.app().collatz.coral.view();
        let rect = user.harness.get_by_label(slider).rect();
        let pos = rect.lerp_inside([share, 0.5]);
        user.send(Event::PointerMoved(pos));
        user.send(Event::PointerButton { pos, button, pressed: true, modifiers });
        user.finish();
        assert_ne!(user.app().collatz.coral.view(), before, "{slider}");
        user.send(Event::PointerButton { pos, button, pressed: false, modifiers });
    }
    let coral = user.collatz().coral;
    assert!(coral.count > 100 && coral.even_angle > 0.4 && coral.odd_angle < 0.1, "{coral:?}");
    assert_eq!(user.app().collatz.coral.tally().unwrap().paths, coral.count);
}

#[test]
fn a_twig_that_is_clicked_after_a_zoom_and_a_drag_becomes_the_walk() {
    let mut user = User::exploring();
    user.set(Key::C, "100");
    user.finish();
    let style = user.app().collatz.coral.style(&user.collatz().coral, user.screen().map(|side| side as u32));
    let tip = *Drawing::new(&Coral::new(1), Some(&Walk::of("97")), style).trace.last().unwrap();
    let place = |user: &User| user.position_in(user.app().collatz.coral.view().unwrap(), tip);
    let before = place(&user);
    let middle = user.app().canvas().center();
    user.zoom_at(before, 8.0);
    assert!(place(&user).distance(before) < 0.1);
    user.drag_between(before, middle);
    assert!(place(&user).distance(middle) < 0.1);
    user.click_at(middle);
    user.finish();
    assert!(user.sees("97 is odd") && user.sees("118 steps"));
}

#[test]
fn the_fractal_zooms_about_the_pointer_to_the_depth_of_f64() {
    let mut user = User::exploring();
    user.click("Fractal");
    let place = |user: &User| user.position_in(user.collatz().fractal.viewport(), [-1.0, 0.0]);
    let pointer = place(&user);
    for _ in 0..11 {
        let pointer = place(&user);
        user.zoom_at(pointer, 10.0);
    }
    assert!(user.collatz().fractal.width < 1e-10 && place(&user).distance(pointer) < 0.5);
    user.finish();
    assert!(user.sees("Drawn by the processor, in f64"));
    (0..5).for_each(|_| user.zoom_at(pointer, 10.0));
    assert!((user.collatz().fractal.width / 1e-12 - 1.0).abs() < 0.01);
    user.click("Fit");
    assert_eq!(user.collatz().fractal, CollatzSettings::default().fractal);
}

#[test]
fn a_click_on_the_fractal_shows_an_orbit_and_an_integer_becomes_the_walk() {
    let mut user = User::exploring();
    user.click("Fractal");
    let viewport = user.collatz().fractal.viewport();
    user.click_at(user.position_in(viewport, [0.5, 3.0]));
    assert!(user.sees("This orbit escapes at step 1") && user.collatz().walk.start.to_string() == "27");
    user.click_at(user.position_in(viewport, [-1.01, 0.01]));
    assert!(user.sees("This orbit has not escaped") && user.collatz().walk.start.to_string() == "27");
    user.click_at(user.position_in(viewport, [3.01, 0.01]));
    assert_eq!(user.app().collatz.fractal.clicked, Some([3.0, 0.0]));
    user.finish();
    user.press(Key::Escape);
    assert!(!user.sees("This orbit"));
    user.click("Walk");
    user.finish();
    assert!(user.sees("Step 0 of 7"));
}

#[test]
fn every_view_is_exported_at_the_size_asked_for_in_its_own_palette() {
    let mut user = User::exploring();
    user.set(Key::C, "200");
    for (view, size) in [("Walk", (1500, 90)), ("Coral", (70, 1300)), ("Fractal", (64, 48))] {
        user.click(view);
        (0..4).for_each(|_| user.press(Key::O));
        user.export(view, &format!("{}x{}", size.0, size.1));
        user.finish();
        let file = std::fs::read(user.path(&format!("{view}.png"))).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        assert_eq!((info.width, info.height), size);
        let pixels: std::collections::HashSet<_> = bytes.chunks(3).collect();
        assert!(pixels.contains(&Palette::Paper.background()[..3]) && pixels.len() > 30, "{view}");
    }
    user.export("huge", "20000x10");
    assert!(user.sees("1 to 16384 pixels") && user.app().has_dialog());
    user.click("Cancel");
    user.export("nowhere/a", "10");
    user.finish();
    assert!(user.sees("its folder does not exist"));
    user.click("Dismiss");
    user.export("long", "16384");
    user.click("Stop");
    user.finish();
    assert!(user.sees("no picture was saved") && !user.path("long.png").exists());
}

#[test]
fn settings_come_back_and_each_view_has_its_own_reset() {
    let mut user = User::exploring();
    for (field, text) in [(Key::S, "2^70-1"), (Key::M, "0.1, -3"), (Key::W, "1e-9"), (Key::C, "50"), (Key::D, "-1")] {
        user.set(field, text);
        user.press(Key::O);
    }
    let chosen = user.collatz().clone();
    assert_eq!((chosen.fractal.center, chosen.coral.odd_angle), ([0.1, -3.0], -1.0));
    user.harness.state_mut().save_settings();
    let mut again = User::explore_in(user.folder);
    assert!(*again.collatz() == chosen && again.app().life.settings.palette == Palette::default());
    again.click("Reset");
    assert_eq!(*again.collatz(), CollatzSettings { coral: Default::default(), ..chosen });
    for button in ["Fractal", "Reset", "Walk", "Reset"] {
        again.click(button);
    }
    assert_eq!(*again.collatz(), CollatzSettings::default());
}

/// Files like this one exist on users' machines, and must open in every release.
#[test]
fn stored_settings_open_unless_they_are_past_a_limit() {
    let load = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        crate::viewer::settings::Settings::load(file.path()).map(|settings| settings.collatz)
    };
    let stored = "[collatz]\nview = 'coral'\nimage_size = '30x20'\n\
        [collatz.walk]\nstart = 97\nlogarithmic = false\nspeed = 3\npalette = 'paper'\n\
        [collatz.coral]\ncount = 5\neven_angle = 1\nodd_angle = -2.5\nhighlight = false\npalette = 'plasma'\n\
        [collatz.fractal]\ncenter = [3, 0.5]\nwidth = 2\niterations = 9\nradius = 7\nintegers = false\npalette = 'cividis'";
    let CollatzSettings { view, image_size, walk, coral, fractal } = load(stored).unwrap();
    assert_eq!((view, image_size.pixels()), (View::Coral, [30, 20]));
    assert_eq!((&*walk.start.to_string(), walk.logarithmic, walk.speed), ("97", false, 3.0));
    assert_eq!((coral.count, coral.even_angle, coral.odd_angle, coral.highlight), (5, 1.0, -2.5, false));
    assert_eq!((fractal.center, fractal.width, fractal.iterations, fractal.radius), ([3.0, 0.5], 2.0, 9, 7.0));
    assert_eq!([walk.palette, coral.palette, fractal.palette], [Palette::Paper, Palette::Plasma, Palette::Cividis]);
    assert!(!fractal.integers);
    for line in ["walk.start = 0", "coral.count = 4000000000", "fractal.width = nan", "image_size = '0'"] {
        assert!(load(&format!("[collatz]\n{line}")).unwrap_err().to_string().contains("is damaged"), "{line}");
    }
}

#[test]
fn life_starts_only_when_it_is_wanted_and_waits_while_it_is_hidden() {
    let mut user = User::exploring();
    assert!(user.status().frame.is_none() && user.status().engine.text.is_empty());
    user.click("Life");
    assert!(user.status().running && user.sees("Population"));
    user.click("Collatz");
    let generation = user.status().facts.generation.clone();
    [Key::N, Key::Space].into_iter().for_each(|key| user.press(key));
    assert!(!user.status().running && user.status().facts.generation == generation);
    user.press(Key::F2);
    assert!(user.status().running);
}

#[test]
fn every_view_explains_itself_and_names_its_controls() {
    let mut user = User::exploring();
    for (key, words) in [
        (Key::Num1, "nobody has proved"),
        (Key::Num2, "drawn backwards from 1"),
        (Key::Num3, "complex plane"),
        (Key::Questionmark, "Start from a random number"),
    ] {
        user.press(key);
        assert!(user.sees(words), "{words}");
        for role in [Role::Button, Role::CheckBox, Role::Slider, Role::TextInput, Role::ComboBox, Role::Image] {
            for control in user.harness.query_all_by_role(role) {
                assert!(control.accesskit_node().label().is_some_and(|name| !name.is_empty()), "{control:?}");
            }
        }
    }
}
