//! Everything that a button or a key can do in the explorer. A key that Life also has does the like.

use crate::viewer::common::action::actions;
use crate::viewer::common::help;

actions! {
    "Window" {
        Walk: "Walk", NONE + Num1, "Show the path of one number";
        Coral: "Coral", NONE + Num2, "Show the paths of many numbers";
        Fractal: "Fractal", NONE + Num3, "Show the rule on the complex plane";
        Life: "Life", NONE + F2, "Switch to Life";
        ShowControls: "Controls", NONE + K, "Show or hide the controls";
        Help: "Help", NONE + Questionmark, "List the keys";
        Quit: "Quit", COMMAND + Q, "Close the window";
    }
    "The walk" {
        EditStart: "Start", NONE + S, "Type a start, such as 27 or 2^1000-1";
        Random: "Random", NONE + R, "Start from a random number";
        PlayOrPause: "Play", NONE + Space, "Play or pause the walk";
        Step: "Step", NONE + N, "Go forward one step";
        StepBack: "Back", NONE + B, "Go back one step";
        Rewind: "Rewind", NONE + Home, "Go back to the start";
        GoTo: "Go to", NONE + G, "Type a step to go to";
        Slower: "Slower", NONE + OpenBracket, "Play more slowly";
        Faster: "Faster", NONE + CloseBracket, "Play faster";
        ToggleScale: "Logarithmic scale", NONE + L, "Give each power of ten the same height";
    }
    "The coral" {
        EditCount: "Count", NONE + C, "Type how many paths to draw";
        EditEvenAngle: "Even", NONE + E, "Type the turn to the left at an even number, in radians";
        EditOddAngle: "Odd", NONE + D, "Type the turn to the right at an odd number, in radians";
        ToggleHighlight: "Highlight the walk", NONE + H, "Pick out the path of the walk's number";
    }
    "The fractal" {
        EditCenter: "Centre", NONE + M, "Type the point in the middle, as RE,IM";
        EditWidth: "Width", NONE + W, "Type how much of the real axis to show";
        EditIterations: "Steps", NONE + I, "Type the most iterations that a point is followed for";
        EditRadius: "Radius", NONE + U, "Type how far from 0 a point has escaped";
        ToggleIntegers: "Mark the integers", NONE + A, "Show the real axis and its integers";
    }
    "Every view" {
        Fit: "Fit", NONE + F, "Undo all zooming and panning";
        ZoomIn: "Zoom in", NONE + Plus, "Zoom in";
        ZoomOut: "Zoom out", NONE + Minus, "Zoom out";
        NextPalette: "Palette", NONE + O, "Change the colours";
        Reset: "Reset", NONE + Num0, "Give this view its default settings";
        Export: "Export", COMMAND + E, "Save this view as a PNG of any size";
        Cancel: "Stop", NONE + Escape, "Stop a long walk or an export, or drop the orbit";
    }
    repeating: Step, StepBack, ZoomIn, ZoomOut;
    desktop_only: Quit;
    browser_only: ;
}

const GESTURES: [(&str, &str); 4] = [
    ("Click", "Pick a step of the walk, a number in the coral, or a point of the fractal"),
    ("Drag", "Pan"),
    ("Wheel, pinch", "Zoom about the pointer"),
    ("Arrows", "Pan"),
];

pub fn help(context: &eframe::egui::Context) -> Vec<help::Section> {
    help::sections::<Action>(context, &GESTURES)
}
