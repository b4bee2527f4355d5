package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// askSecret reads a line without echo.
func (a *app) askSecret(prompt string) ([]byte, error) {
	line, err := a.ask(prompt, term.ReadPassword)
	if err == nil {
		fmt.Fprintln(os.Stderr) // its end was not echoed either
	}
	return line, err
}

// proceed warns, and takes nothing but a yes for an answer.
func (a *app) proceed(doubt string) bool {
	a.say("warning: %s", doubt)
	answer, _ := a.ask("Add the entry all the same? [y/N] ", func(int) ([]byte, error) { return bufio.NewReader(os.Stdin).ReadBytes('\n') })
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(string(answer))))
}

// ask gives up at once on Ctrl-C, with the terminal as it was.
func (a *app) ask(prompt string, readLine func(fd int) ([]byte, error)) (_ []byte, err error) {
	in := int(os.Stdin.Fd())
	state, err := term.GetState(in)
	if err != nil {
		return nil, err
	}
	fmt.Fprint(os.Stderr, prompt)
	defer func() {
		if err != nil {
			fmt.Fprintln(os.Stderr)
		}
	}()

	var line []byte
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = readLine(in)
		read <- err
	}()
	select {
	case err := <-read:
		return line, err
	case <-a.interrupted:
		_ = term.Restore(in, state) // nothing more can be done for the terminal
		return nil, exitInterrupted
	}
}
