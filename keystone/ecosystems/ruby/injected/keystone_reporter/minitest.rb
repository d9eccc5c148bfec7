# frozen_string_literal: true

module KeystoneReporter
  # Prepended to Minitest itself, since version 6 and --no-plugins load no plugin unasked.
  module MinitestHooks
    TEST_FILE = %r{(?:_test|_spec|(?:\A|/)test_[^/]*)\.rb\z}.freeze

    class << self
      attr_accessor :expected, :listener

      # A file that does not load ends the process before minitest runs.
      def report_failed_load(error)
        return if error.nil? || (error.is_a?(SystemExit) && error.success?) || Journal.used
        return unless expected || TEST_FILE.match?($PROGRAM_NAME) || $PROGRAM_NAME.end_with?("rake_test_loader.rb")

        Journal.claim("minitest") do |journal|
          cause = (error.is_a?(SystemExit) && error.cause) || error
          journal&.add("error") { Journal.describe(cause).merge(file: test_file_behind(cause)) }
          journal&.add("end") { {} }
        end
      end

      def test_file_behind(error)
        Array(Journal.describe(error)[:trace]).map(&:first).grep(TEST_FILE).first
      end
    end

    def autorun(*)
      MinitestHooks.expected = true
      super
    end

    def run(*)
      # After an `exit` in a test file, minitest runs the files loaded so far as if they were all.
      exited = $!.is_a?(SystemExit) && MinitestHooks.test_file_behind($!)
      Journal.claim("minitest") do |journal|
        MinitestHooks.listener = listener = journal && MinitestListener.new(journal)
        super.tap { listener&.finish(exited) }
      end
    end

    # Joins last, because Rails and minitest-reporters replace the reporters that they find; and
    # stands first, because Rails's own raises an Interrupt to fail fast.
    def init_plugins(options)
      super.tap do
        next unless (listener = MinitestHooks.listener)

        listener.options = options
        listener.io = options[:io]
        reporter.reporters.unshift(listener)
      end
    end
  end

  # Has the methods of Minitest::AbstractReporter, which is not defined yet.
  class MinitestListener
    attr_accessor :io, :options

    def initialize(journal)
      @journal = journal
      @running = 0
      @any = @failed = false
      @lock = Mutex.new
    end

    def start
      WATCHER.disable
    end

    def prerecord(_class, _name)
      synchronize { @running += 1 }
    end

    def record(result)
      synchronize do
        @running -= 1
        @any = true
        @failed ||= !(result.passed? || result.skipped?)
        @journal.add("test") { identity(result).merge(outcome(result)) }
      end
    end

    def report; end

    def passed?
      true
    end

    def synchronize(&block)
      @lock.owned? ? yield : @lock.synchronize(&block)
    end

    # Minitest rescues an Interrupt and prints its usual summary.
    def finish(exited)
      Lines.save
      cut = @running.positive?
      reason = cut && !@failed ? "minitest was interrupted before it had finished" : ""
      reason = "#{File.basename(exited)} called exit while the tests were loading" if exited
      stopped = @failed && (cut || options[:fail_fast]) ? true : false
      @journal.add("end") { { incomplete: reason, stopped_early: stopped, found_no_tests: !@any } }
    end

    private

    def identity(result)
      owner = result.respond_to?(:klass) ? result.klass : result.class.name
      file, line = result.source_location if result.respond_to?(:source_location)
      {
        name: Journal.utf8(result.name).sub(/\Atest_\d{4}_/, ""), # a spec's number is its position
        groups: Journal.utf8(owner).split("::"),
        file: (File.absolute_path(file, Journal::START) if line&.positive?),
        line: (line if line&.positive?),
        duration: result.time.to_f
      }
    end

    def outcome(result)
      return { status: "passed" } if result.passed?
      return { status: "skipped", message: result.failure.message } if result.skipped?

      failure = result.failure
      unexpected = failure.is_a?(::Minitest::UnexpectedError)
      Journal.describe(unexpected ? failure.error : failure, assertion: !unexpected).merge(status: "failed")
    end
  end
end
