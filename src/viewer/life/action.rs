//! Everything that a button or a key can do in Life.

use crate::viewer::common::action::actions;
use crate::viewer::common::help;

actions! {
    "Run" {
        StartOrPause: "Start", NONE + Space, "Start or pause";
        Step: "Step", NONE + N, "Go forward one step";
        StepBack: "Back", NONE + B, "Go back one step";
        Reset: "Reset", NONE + Home, "Go back to the start";
        GoTo: "Go to", NONE + G, "Go to a generation";
        Slower: "Slower", NONE + OpenBracket, "Run more slowly";
        Faster: "Faster", NONE + CloseBracket, "Run faster";
        ShorterStep: "Shorter step", NONE + Comma, "Halve the generations in a step";
        LongerStep: "Longer step", NONE + Period, "Double the generations in a step";
    }
    "Board" {
        Random: "Random", NONE + R, "Fill the board at random";
        Clear: "Clear", NONE + C, "Empty the board";
        NewDrawing: "New drawing", COMMAND + N, "Empty the board and zoom in to draw";
        EditRule: "Rule", NONE + U, "Type a rule";
        EditSize: "Size", NONE + Z, "Type the board's size";
        EditSeed: "Seed", NONE + E, "Type the seed of a soup";
        NextEdges: "Edges", NONE + W, "Change what lies beyond the board";
    }
    "Edit" {
        DrawTool: "Draw", NONE + D, "Click or drag to draw and erase";
        NextState: "Draw with", NONE + Q, "Draw cells in the next state";
        SelectTool: "Select", NONE + S, "Drag to select a rectangle";
        MoveTool: "Move", NONE + M, "Drag to move the board";
        Undo: "Undo", COMMAND + Z, "Undo";
        Redo: "Redo", COMMAND + Y, "Redo";
        SelectAll: "Select all", COMMAND + A, "Select everything";
        Cut: "Cut", COMMAND + X, "Cut the selection, as RLE";
        Copy: "Copy", COMMAND + C, "Copy the selection, as RLE";
        Paste: "Paste", COMMAND + V, "Pick up RLE from the clipboard";
        Erase: "Erase", NONE + Delete, "Empty the selection";
        FillSelection: "Fill", NONE + I, "Fill the selection at random";
        Turn: "Turn", NONE + T, "Turn the paste clockwise";
        FlipAcross: "Flip across", NONE + X, "Flip the paste left to right";
        FlipOver: "Flip over", NONE + Y, "Flip the paste top to bottom";
        Cancel: "Cancel", NONE + Escape, "Drop the paste or selection, or stop going to a generation";
    }
    "View" {
        Fit: "Fit", NONE + F, "Show the whole board, or on the plane the whole pattern";
        Follow: "Follow the pattern", NONE + J, "On the plane, keep the pattern in the middle";
        ZoomIn: "Zoom in", NONE + Plus, "Zoom in";
        ZoomOut: "Zoom out", NONE + Minus, "Zoom out";
        NextPalette: "Palette", NONE + O, "Change the colours";
        ToggleAges: "Colour by age", NONE + A, "Colour cells by how long they have lived";
        ToggleGridLines: "Grid lines", NONE + L, "Show lines between cells when zoomed in";
        ToggleAwakeTiles: "Awake tiles", NONE + V, "Tint the parts of the board that the engine has to step";
        ShowPatterns: "Patterns", NONE + P, "Show or hide the patterns";
        ShowCensus: "Census", NONE + H, "Count the objects on the board, or hide the count";
        ShowControls: "Controls", NONE + K, "Show or hide the controls";
        Collatz: "Collatz", NONE + F2, "Switch to the Collatz explorer";
        Help: "Help", NONE + Questionmark, "List the keys";
    }
    "File" {
        Open: "Open", COMMAND + O, "Open a pattern file";
        Save: "Save", COMMAND + S, "Save the board";
        Export: "Export picture", COMMAND + E, "Save what the window shows as a PNG";
        Record: "Record film", COMMAND + R, "Start or stop recording what the window shows, as a GIF or MP4";
        Quit: "Quit", COMMAND + Q, "Close the window";
    }
    repeating: Step, StepBack, Undo, Redo, ZoomIn, ZoomOut;
}

const GESTURES: [(&str, &str); 6] = [
    ("Click", "Toggle a cell"),
    ("Left drag", "Draw, or erase if it began on such a cell; pan when zoomed far out"),
    ("Right drag", "Pan, as does the middle button"),
    ("Wheel, pinch", "Zoom about the pointer"),
    ("Arrows", "Pan"),
    ("Drop a file", "Open it"),
];

pub fn help(context: &eframe::egui::Context) -> Vec<help::Section> {
    help::sections::<Action>(context, &GESTURES)
}
