package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"golang.org/x/term"
)

// ask reads a line without echo. Ctrl-C gives up at once, with the terminal as it was.
func ask(prompt string) ([]byte, error) {
	in := int(os.Stdin.Fd())
	state, err := term.GetState(in)
	if err != nil {
		return nil, err
	}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	fmt.Fprint(os.Stderr, prompt)
	defer fmt.Fprintln(os.Stderr)

	var line []byte
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = term.ReadPassword(in)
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
