# Writes the journal that keystone/ecosystems/running/journal.py reads.
#
# A formatter on the command line would replace the project's own, and miss a Mix alias. So this
# traces the calls with which ExUnit tells its formatters, which changes nothing in the run.
defmodule KeystoneReporter do
  @variable "KEYSTONE_RUN_JOURNALS"
  @added "KEYSTONE_RUN_ADDED"
  @events [:suite_started, :test_finished, :max_failures_reached, :suite_finished]

  def start do
    folder = System.get_env(@variable)

    if folder && Code.ensure_loaded?(ExUnit.EventManager) do
      listener = spawn(fn -> listen(folder, nil) end)

      for event <- @events,
          do: :erlang.trace_pattern({ExUnit.EventManager, event, :_}, true, meta: listener)

      System.at_exit(&close(listener, &1))
    end
  end

  defp close(listener, status) do
    delivered = :erlang.trace_delivered(:all)
    receive do: ({:trace_delivered, _, ^delivered} -> send(listener, {:exit, status}))
    monitor = Process.monitor(listener)
    receive do: ({:DOWN, ^monitor, _, _, _} -> :ok)
  end

  # A suite that starts while another runs belongs to a test, and is passed over.
  defp listen(folder, suite) do
    receive do
      {:trace_ts, _, :call, {_, :suite_started, [manager | _]}, _} when suite == nil ->
        hide()
        name = "#{System.os_time(:nanosecond)}-#{System.pid()}.exunit.jsonl"
        file = File.open!(Path.join(folder, name), [:append, :raw])
        listen(folder, %{manager: manager, file: file, empty: true, stopped: false})

      {:trace_ts, _, :call, {_, event, [manager | given]}, _} when manager == suite.manager ->
        listen(folder, record(event, given, suite))

      {:exit, status} ->
        # A test file did not compile, and Mix has said so on the console.
        if suite && status != 0 do
          add(suite, event: "error", message: "")
          add(suite, event: "end")
        end

      _ ->
        listen(folder, suite)
    end
  end

  # The tests see the project's own environment. What they start may well be meant to fail.
  defp hide do
    for line <- String.split(System.get_env(@added, ""), "\n", trim: true) do
      [name, between, entry] = String.split(line, "|", parts: 3)
      value = between <> System.get_env(name, "") <> between

      case value |> String.replace(between <> entry <> between, between) |> String.trim(between) do
        "" -> System.delete_env(name)
        own -> System.put_env(name, own)
      end
    end

    Enum.each([@variable, @added], &System.delete_env/1)
  end

  defp record(:test_finished, [%{tags: tags} = test], suite) do
    place = [file: tags.file, line: tags.line, duration: test.time / 1_000_000]
    groups = Enum.filter([inspect(test.module), tags[:describe]], & &1)
    add(suite, [event: "test", name: title(test), groups: groups] ++ place ++ outcome(test.state))
    %{suite | empty: false}
  end

  defp record(:max_failures_reached, _, suite), do: %{suite | stopped: true}

  defp record(:suite_finished, _, suite) do
    add(suite, event: "end", found_no_tests: suite.empty, stopped_early: suite.stopped)
    nil
  end

  # A doctest's number changes whenever one is added above it.
  defp title(%{name: name, tags: %{test_type: :doctest}}), do: String.replace("#{name}", ~r/ \(\d+\)$/, "")

  defp title(%{name: name, tags: tags}) do
    prefix = Enum.map_join(Enum.filter([tags[:test_type], tags[:describe]], & &1), &"#{&1} ")
    String.replace_prefix("#{name}", prefix, "")
  end

  defp outcome(nil), do: [status: "passed"]
  defp outcome({:invalid, %{state: {:failed, _} = state}}), do: outcome(state)
  defp outcome({:invalid, _}), do: [status: "failed", message: "setup_all failed"]

  defp outcome({:failed, [{kind, reason, stack} | _]}) do
    trace = for {_, _, _, place} <- stack, place[:line], do: [Path.expand("#{place[:file]}"), place[:line]]
    words = kind |> message(reason) |> String.slice(0, 2000) |> String.split()
    [status: "failed", message: Enum.join(words, " "), trace: Enum.reject(trace, &(hd(&1) =~ "/deps/"))]
  end

  defp outcome({_skipped_or_excluded, why}), do: [status: "skipped", message: to_string(why)]

  defp message(_, %{__struct__: ExUnit.AssertionError} = error), do: Exception.message(error)
  defp message(kind, reason), do: kind |> Exception.format_banner(reason) |> String.trim_leading("** ")

  defp add(suite, fields) do
    pairs = Enum.map_join(fields, ",", fn {key, value} -> ~s("#{key}":#{json(value)}) end)
    :file.write(suite.file, "{#{pairs}}\n")
  end

  defp json(list) when is_list(list), do: "[#{Enum.map_join(list, ",", &json/1)}]"
  defp json(text) when is_binary(text), do: ~s("#{Enum.map_join(String.codepoints(text), &escape/1)}")
  defp json(other), do: to_string(other)

  defp escape(<<mark>>) when mark in [?", ?\\], do: <<?\\, mark>>
  defp escape(<<byte>>) when byte < 32 or byte > 127, do: " "
  defp escape(character), do: character
end

KeystoneReporter.start()
