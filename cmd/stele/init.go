package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/templates"
)

func (a *app) init() *cobra.Command {
	var name string
	var list bool
	var names []string
	var rows [][]string
	for _, t := range templates.All() {
		names, rows = append(names, t.Name), append(rows, []string{t.Name, t.Description})
	}
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a study: keys, a manifest and a git repository",
		Long: `Init writes prereg.yaml from a template, and makes new keys for it. The private keys go to
STELE_HOME, encrypted with STELE_PASSWORD or one that it asks for.`,
		Example: "  stele init --list\n  stele init study --template palaestra-s1",
		Args:    takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if list {
				return show(a, templates.All(), func() { a.out.Table(nil, rows) })
			}
			template, ok := templates.Open(name)
			if !ok {
				return prereg.Errorf("", 0, "there is no template %q; did you mean %q?", name, prereg.Nearest(name, names)).
					WithHint("the templates are %s", strings.Join(names, ", "))
			}
			project, err := a.project(optional(args, "."), true)
			if err != nil {
				return err
			}
			setup, err := project.Init(template)
			if err != nil {
				return err
			}
			return a.showSetup(filepath.Join(project.Dir, prereg.ManifestFile), name, setup)
		},
	}
	command.Flags().StringVar(&name, "template", templates.Default, "`NAME` of the template to start from")
	command.Flags().BoolVar(&list, "list", false, "describe the templates")
	completeWith(command, "template", names)
	return command
}

func (a *app) showSetup(manifest, template string, setup *prereg.Setup) error {
	out := struct {
		Manifest string   `json:"manifest"`
		Template string   `json:"template"`
		Keys     []string `json:"keys"`
		Address  string   `json:"address,omitzero"`
		ChainID  uint64   `json:"chain_id,omitzero"`
	}{Manifest: manifest, Template: template, Keys: setup.KeyFiles}
	if chain := setup.Manifest.Anchor; chain != nil {
		out.Address, out.ChainID = chain.Address, chain.ChainID
	}
	return show(a, out, func() {
		a.out.Line("Wrote %s from the template %s.", manifest, template)
		if out.Address != "" {
			a.out.Line("Fund this address on chain %d, and use it for nothing else: %s", out.ChainID, out.Address)
			a.out.Line("`stele status` says how much it needs.")
		}
		a.out.Line("Back up the password, and what it encrypts:")
		for _, file := range setup.KeyFiles {
			a.out.Line("  %s", file)
		}
		a.out.Line("Next: edit the manifest, run `stele check`, commit, and run `stele freeze`.")
	})
}

// completeWith offers a flag's values to shell completion.
func completeWith(command *cobra.Command, flag string, values []string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
