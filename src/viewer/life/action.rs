//! Everything that a button or a key can do in Life.

use crate::viewer::common::action::actions;
use crate::viewer::common::help;

actions! {
    "Run" {
        StartOrPause: "Start", NONE + Space, "Start or pause";
        Step: "Step", NONE + N, "Go forward one step";
        StepBack: "Back", NONE + B, "Go back one step";
        Reset: "Reset", NONE + Home, "Go back to the start";
        GoTo: "Go to", NONE + G, "Go to a generation, or forward by +N, or back by -N";
        Slower: "Slower", NONE + OpenBracket, "Run more slowly";
        Faster: "Faster", NONE + CloseBracket, "Run faster";
        EditStride: "Stride", SHIFT + G, "Type the generations in a step";
        ShorterStep: "Shorter step", NONE + Comma, "Halve the generations in a step";
        LongerStep: "Longer step", NONE + Period, "Double the generations in a step";
        ToggleDoubling: "Doubling", SHIFT + N, "Keep doubling the stride as the board runs";
    }
    "Board" {
        Random: "Random", NONE + R, "Start a new random soup";
        Clear: "Clear", NONE + C, "Empty the board";
        NewDrawing: "New drawing", COMMAND_OR_ALT + N, "Empty the board and zoom in to draw";
        EditRule: "Rule", NONE + U, "Type a rule";
        EditSize: "Size", NONE + Z, "Type the board's size";
        EditSeed: "Seed", NONE + E, "Type the seed of a soup";
        NextEdges: "Edges", NONE + W, "Change what lies beyond the board";
    }
    "Edit" {
        DrawTool: "Draw", NONE + D, "Click or drag to draw and erase";
        SelectTool: "Select", NONE + S, "Drag to select a rectangle, or to move one";
        PanTool: "Pan", NONE + M, "Drag to look at another part of the board";
        NextState: "Next state", NONE + Q, "Draw in the next state";
        PreviousState: "Previous state", SHIFT + Q, "Draw in the previous state";
        DrawByKeys: "Draw by keys", SHIFT + D, "Draw with the arrow keys and Enter";
        Confirm: "Put down", NONE + Enter, "Put the paste down, or toggle the cell at the cursor";
        Undo: "Undo", COMMAND + Z, "Undo";
        Redo: "Redo", COMMAND + Y, "Redo";
        Paste: "Paste", COMMAND + V, "Pick up a pattern from the clipboard";
        NextPasteMode: "Paste mode", SHIFT + V, "Change how a paste meets the cells under it: Or, Copy or Xor";
        UseItsRule: "Use its rule", SHIFT + U, "Give the board the rule that the paste was made for";
        Cancel: "Cancel", NONE + Escape, "Drop the paste or selection, or stop going to a generation";
    }
    "Selection" {
        SelectAll: "Select all", COMMAND + A, "Select everything";
        Cut: "Cut", COMMAND + X, "Cut the selection, as RLE";
        Copy: "Copy", COMMAND + C, "Copy the selection, as RLE";
        Erase: "Erase", NONE + Delete, "Empty the selection";
        EraseRest: "Erase the rest", SHIFT + C, "Empty all but the selection";
        FillSelection: "Fill", NONE + I, "Fill the selection at random";
        Turn: "Turn", NONE + T, "Turn the paste or selection clockwise";
        FlipLeftRight: "Flip left-right", NONE + X, "Flip the paste or selection left to right";
        FlipTopBottom: "Flip top-bottom", NONE + Y, "Flip the paste or selection top to bottom";
        Shrink: "Shrink to its cells", SHIFT + S, "Shrink the selection to its cells";
        AdvanceSelection: "Step it alone", SHIFT + Space, "Step the selection, and leave the rest";
        AdvanceRest: "Step the rest", COMMAND_SHIFT + Space, "Step all but the selection";
        Identify: "Identify", SHIFT + I, "Find the period, speed and apgcode of the selection or the board";
    }
    "View" {
        Fit: "Fit", NONE + F, "Show all the cells";
        FitBoard: "Fit the board", SHIFT + F, "Show the whole board";
        FitSelection: "Fit the selection", COMMAND + F, "Show the selection";
        Follow: "Auto-fit", NONE + J, "Keep all the cells in view, by following and zooming";
        ActualSize: "Actual size", NONE + Num1, "Show a cell in each pixel, at 1:1";
        ZoomIn: "Zoom in", NONE + Plus, "Zoom in";
        ZoomOut: "Zoom out", NONE + Minus, "Zoom out";
        NextPalette: "Palette", NONE + O, "Change the colours";
        ToggleAges: "Colour by age", NONE + A, "Colour cells by how long they have lived";
        ToggleTrails: "Trails", SHIFT + T, "Leave fading trails behind dying cells";
        ToggleGridLines: "Grid lines", NONE + L, "Show lines between cells when zoomed in";
        ToggleHexagons: "Hexagons", SHIFT + H, "Draw hexagonal rules on hexagons";
        ToggleMinimap: "Minimap", SHIFT + M, "Show a minimap of where the view is";
        ToggleAwakeTiles: "Awake tiles", NONE + V, "Tint the parts of the board that the engine has to step";
    }
    "Window" {
        ShowControls: "Controls", NONE + K, "Show or hide the controls";
        ShowPatterns: "Patterns", NONE + P, "Show or hide the built-in patterns";
        ShowFiles: "Files", SHIFT + P, "Show or hide the file browser";
        ShowCensus: "Census", NONE + H, "Count the objects on the board, or hide the count";
        ShowSearch: "Search", SHIFT + R, "Show or hide the soup search";
        ShowAbout: "About", SHIFT + A, "Show or hide the pattern's identity, author and comments";
        HidePanels: "Hide all panels", NONE + F9, "Hide all the panels, or bring them back";
        FullScreen: "Full screen", NONE + F11, "Enter or leave full screen";
        Find: "Find action", COMMAND + K, "Find any action by a word";
        Collatz: "Collatz", NONE + F2, "Switch to the Collatz explorer";
        Help: "Help", NONE + Questionmark, "List the keys";
    }
    "File" {
        Open: "Open", COMMAND + O, "Open a pattern file";
        OpenClipboard: "Open clipboard", COMMAND_SHIFT + O, "Open the clipboard as a new pattern, with its rule";
        NextFile: "Next file", NONE + PageDown, "Open the next file of the folder";
        PreviousFile: "Previous file", NONE + PageUp, "Open the previous file of the folder";
        Save: "Save", COMMAND + S, "Save the board";
        Export: "Export picture", COMMAND + E, "Save what the window shows as a PNG";
        Record: "Record film", COMMAND + R, "Start or stop recording what the window shows, as a film";
        CopyLink: "Copy link", SHIFT + L, "Copy a link to this board and view";
        Benchmark: "Benchmark", SHIFT + B, "Check and time the engines on this machine";
        Quit: "Quit", COMMAND + Q, "Close the window";
    }
    repeating: Step, StepBack, AdvanceSelection, AdvanceRest, Undo, Redo, ZoomIn, ZoomOut;
    desktop_only: Paste, OpenClipboard, ShowFiles, NextFile, PreviousFile, ShowSearch, FullScreen, Quit;
    browser_only: Benchmark;
}

const GESTURES: [(&str, &str); 7] = [
    ("Click", "Toggle a cell"),
    ("Left drag", "Draw, or erase if it began on such a cell; pan when zoomed far out"),
    ("Right drag", "Pan, as does the middle button"),
    ("Wheel, pinch", "Zoom about the pointer"),
    ("Finger", "Tap to toggle a cell, and drag to pan"),
    ("Arrows", "Nudge the paste, selection or cursor, by ten with Shift; or else pan"),
    ("Drop a file", "Open it"),
];

pub fn help(context: &eframe::egui::Context) -> Vec<help::Section> {
    help::sections::<Action>(context, &GESTURES)
}
