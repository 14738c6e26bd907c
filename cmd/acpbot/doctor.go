package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/locale"
)

func doctorCommand(o *options) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the platforms, the harnesses and this machine",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, err := o.load(cmd)
			if err != nil {
				return err
			}
			report, err := in.Examine(cmd.Context())
			if err != nil {
				return err
			}
			out, lang := in.Masker.Writer(cmd.OutOrStdout()), locale.Choose(in.Config.Language)
			if asJSON {
				err = writeReport(out, report, lang)
			} else {
				_, err = fmt.Fprintln(out, locale.PlainLines(lang, report.Lines()...))
			}
			if err == nil && !report.Healthy() {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func writeReport(out io.Writer, report doctor.Report, lang locale.Language) error {
	type check struct {
		Subject string       `json:"subject"`
		Result  doctor.Grade `json:"result"`
		Detail  string       `json:"detail"`
	}
	result := struct {
		Healthy bool    `json:"healthy"`
		Checks  []check `json:"checks"`
	}{Healthy: report.Healthy()}
	for _, f := range report {
		result.Checks = append(result.Checks, check{f.Subject, f.Grade, f.Detail.Plain(lang)})
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false) // an escaped secret would slip past the mask
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
