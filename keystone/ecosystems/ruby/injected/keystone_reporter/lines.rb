# frozen_string_literal: true

module KeystoneReporter
  # Line coverage by Ruby's own Coverage module, written as LCOV.
  module Lines
    FOLDER = ENV["KEYSTONE_RUN_COVERAGE"]
    ROOT = ENV["KEYSTONE_RUN_ROOT"]

    # Ruby takes one measurement at a time. Ours yields to the project's, and reads that instead.
    module Yielding
      %i[start setup].each do |name|
        define_method(name) do |*arguments|
          Lines.give_way
          super(*arguments)
        end
        ruby2_keywords(name) if respond_to?(:ruby2_keywords, true)
      end
    end

    class << self
      def start
        return unless FOLDER

        require "coverage"
        @root = "#{File.realpath(ROOT)}/"
        ::Coverage.start(lines: true)
        @ours = true
        ::Coverage.singleton_class.prepend(Yielding)
      rescue LoadError, StandardError
        nil # measuring must never fail a run
      end

      def give_way
        ::Coverage.result(stop: true, clear: true) if @ours
        @ours = false
      rescue RuntimeError
        @ours = false
      end

      # Called when the tests end, before SimpleCov stops measuring, and by forked workers at exit.
      def save
        return if !@root || !Journal.used || @saved_by == Process.pid

        @saved_by = Process.pid
        ours = ::Coverage.peek_result.select { |path, _| path.start_with?(@root, ROOT) }
        Journal.create(FOLDER, "ruby.lcov").write(ours.map { |pair| record(*pair) }.join)
      rescue StandardError
        nil
      end

      private

      def record(path, counts)
        counts = counts[:lines] || [] if counts.is_a?(Hash)
        lines = counts.each_with_index.map { |count, index| "DA:#{index + 1},#{count}\n" if count }
        "SF:#{path}\n#{lines.join}end_of_record\n"
      end
    end
  end
end
