package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"
)

// askSecret reads a line without echo.
func askSecret(prompt string) ([]byte, error) {
	defer fmt.Fprintln(os.Stderr)
	return ask(prompt, term.ReadPassword)
}

// proceed warns, and takes nothing but a yes for an answer.
func (a *app) proceed(doubt string) bool {
	a.say("warning: %s", doubt)
	answer, _ := ask("Add the entry all the same? [y/N] ", func(int) ([]byte, error) { return bufio.NewReader(os.Stdin).ReadBytes('\n') })
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(string(answer))))
}

// ask gives up at once on Ctrl-C, with the terminal as it was.
func ask(prompt string, readLine func(fd int) ([]byte, error)) ([]byte, error) {
	in := int(os.Stdin.Fd())
	state, err := term.GetState(in)
	if err != nil {
		return nil, err
	}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Fprint(os.Stderr, prompt)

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
	case <-interrupted.Done():
		_ = term.Restore(in, state) // nothing more can be done for the terminal
		return nil, exitInterrupted
	}
}
