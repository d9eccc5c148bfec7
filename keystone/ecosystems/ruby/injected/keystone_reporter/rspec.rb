# frozen_string_literal: true

module KeystoneReporter
  # Prepended to RSpec::Core::Runner. A formatter would displace the project's default one.
  module RSpecRunnerHooks
    def run(*)
      Journal.claim("rspec") do |journal|
        outer = RSpecListener.current
        RSpecListener.current = listener = journal && RSpecListener.new(journal, world, configuration)
        super.tap { listener&.finish }
      ensure
        RSpecListener.current = outer
      end
    end
  end

  # Prepended to RSpec::Core::Reporter.
  module RSpecReporterHooks
    def start(expected, *)
      RSpecListener.for(self)&.start(self, expected)
      super
    end

    def example_passed(example)
      RSpecListener.for(self)&.record(example, "passed")
      super
    end

    def example_failed(example)
      RSpecListener.for(self)&.record(example, "failed")
      super
    end

    def example_pending(example)
      RSpecListener.for(self)&.record(example, "skipped")
      super
    end

    def notify_non_example_exception(error, context)
      RSpecListener.for(self)&.error(error, context)
      super
    end
  end

  class RSpecListener
    class << self
      attr_accessor :current

      # A spec may run examples of its own in a sandbox, which has another reporter.
      def for(reporter)
        current if current && (current.reporter.nil? || current.reporter.equal?(reporter))
      end
    end

    attr_reader :reporter

    def initialize(journal, world, configuration)
      @journal = journal
      @world = world
      @configuration = configuration
      @expected = @recorded = 0
      @failed = false
    end

    def start(reporter, expected)
      WATCHER.disable
      @reporter = reporter
      @expected = expected
      focused_examples.each { |example| @journal.add("focus") { place(example) } }
    end

    def record(example, status)
      @recorded += 1
      @failed ||= status == "failed"
      @journal.add("test") { identity(example).merge(place(example), outcome(example, status)) }
    end

    def error(error, context)
      @failed = true
      file = context[/while loading (.+\.rb)\./, 1]
      @journal.add("error") { Journal.describe(error).merge(file: file && absolute(file)) }
    end

    def finish
      Lines.save
      cut = @recorded < @expected
      reason = cut && !@failed ? "rspec ran #{@recorded} of #{@expected} examples" : ""
      none = @expected.zero? && !@failed
      @journal.add("end") { { incomplete: reason, stopped_early: cut && @failed, found_no_tests: none } }
    end

    private

    # None, unless the focus really hid an example.
    def focused_examples
      return [] unless @world.inclusion_filter.rules.key?(:focus)

      focused, others = @world.all_examples.partition { |example| example.metadata[:focus] }
      (others - @world.filtered_examples.values.flatten).empty? ? [] : focused
    end

    def identity(example)
      groups = example.example_group.parent_groups.reverse.map(&:description)
      # An example with no text is described by its matcher, and only once it has run.
      described = !example.metadata[:description_args].empty?
      {
        name: described ? example.description : "example #{example.metadata[:scoped_id]}",
        groups: groups,
        duration: example.execution_result.run_time.to_f,
        retried: example.metadata[:retry_attempts].to_i.positive? # as rspec-retry counts them
      }
    end

    # A shared example belongs to the file that includes it.
    def place(example)
      file = example.metadata[:rerun_file_path] || example.file_path
      { file: absolute(file), line: (example.metadata[:line_number] if file == example.file_path) }
    end

    def outcome(example, status)
      return { status: "skipped", message: "--dry-run" } if @configuration.dry_run?
      return { status: status, message: example.execution_result.pending_message.to_s } if status != "failed"

      error = example.exception || example.execution_result.exception
      error = error.all_exceptions.first if error.respond_to?(:all_exceptions)
      assertion = error.class.name.to_s.start_with?("RSpec::")
      Journal.describe(error, assertion: assertion).merge(status: status)
    end

    def absolute(file)
      File.absolute_path(file, Journal::START)
    end
  end
end
