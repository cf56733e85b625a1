# shellcheck shell=bash disable=SC2154  # the variables are run.sh's
# The end of stage 8: the texts in other toolkits' formats, and the report.

# write_report [TASK...]: the tasks that a given model does, which have no scores of their own.
write_report() {
  local task tasks=() texts=$exp/rescore/final
  for task in hyperarticulation repair steer rescore resolve; do
    is_left_out $task || [[ " $* " == *" $task "* ]] || tasks+=("--$task" "$exp/$task")
  done
  if is_left_out rescore || [ ! -d "$texts" ]; then texts=$exp/decode; fi
  export_results.py "$data" "$exp/align" "$texts" "$exp/export"
  draw_report.py "${tasks[@]}" "$data" "$exp/decode" "$exp/prosody" "$exp/report_parts"
  if $dry_run; then
    echo "  $exp/RESULTS.md: would be written, as on every run" >&2
  else
    report.py --command "$(full_command)" --skipped "${skipped_stages[*]}" --applied "$*" "$data" "$exp"
  fi
}
