# Made by phonekit review.
#
# Open this script in Praat and choose Run. It shows each place in the TextGrid editor, with the
# suspect stretch selected. What you change there is saved over that TextGrid when you press
# Next, Back or Finish, and not when you press Discard. Keep the script in its folder.

count = 0
{% for output, suspect, start, end in places %}
@add: {{ ("./" ~ output.name) | praat }},
... {{ sounds[output.name] | praat }}, {{ (output.duration > 600) | int }},
... {{ "%.3f, %.3f, %.3f, %.3f" | format([suspect.start, 0] | max, [suspect.end, output.duration] | min, start, end) }},
... {{ ((suspect.speaker ~ ": " if suspect.speaker else "") ~ described(suspect)) | praat }}, {{ suspect.text | truncate(60) | praat }}
{% endfor %}

place = 1
while place <= count
    @open
    if grid
        @correct
        @close
    else
        button$ = "Next"
    endif
    if button$ = "Finish"
        place = count + 1
    elsif button$ = "Back"
        place = max (place - 1, 1)
    else
        place += 1
    endif
endwhile

procedure add: .grid$, .sound$, .long, .from, .to, .left, .right, .fault$, .words$
    count += 1
    gridFile$ [count] = .grid$
    soundFile$ [count] = .sound$
    isLong [count] = .long
    suspectStart [count] = .from
    suspectEnd [count] = .to
    viewStart [count] = .left
    viewEnd [count] = .right
    fault$ [count] = .fault$
    words$ [count] = .words$
endproc

procedure open
    grid = 0
    sound = 0
    if fileReadable (gridFile$ [place])
        grid = Read from file: gridFile$ [place]
        before = Copy: "before"
        if not fileReadable (soundFile$ [place])
            appendInfoLine: "Not found: ", soundFile$ [place]
        elsif isLong [place]
            sound = Open long sound file: soundFile$ [place]
        else
            sound = Read from file: soundFile$ [place]
        endif
    else
        appendInfoLine: "Not found: ", gridFile$ [place]
    endif
endproc

procedure close
    if button$ <> "Discard" and not objectsAreIdentical (grid, before)
        selectObject: grid
        Save as text file: gridFile$ [place]
        appendInfoLine: "Saved ", gridFile$ [place]
    endif
    removeObject: grid, before
    if sound
        removeObject: sound
    endif
endproc

procedure correct
    selectObject: grid
    if sound
        plusObject: sound
        View & Edit
    else
        View & Edit alone
    endif
    editor: grid
        Zoom: viewStart [place], viewEnd [place]
        Select: suspectStart [place], suspectEnd [place]
    endeditor
    beginPause: "Place " + string$ (place) + " of " + string$ (count)
        comment: gridFile$ [place] + ", at " + fixed$ (suspectStart [place], 2) + " s"
        comment: fault$ [place]
        comment: words$ [place]
    # Closing the window counts as Finish, so that it loses nothing.
    .clicked = endPause: "Finish", "Discard", "Back", "Next", 4, 1
    .name$ [1] = "Finish"
    .name$ [2] = "Discard"
    .name$ [3] = "Back"
    .name$ [4] = "Next"
    button$ = .name$ [.clicked]
endproc
