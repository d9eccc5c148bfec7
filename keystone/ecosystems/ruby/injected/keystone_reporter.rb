# frozen_string_literal: true

# Loaded before anything else, so it requires no gem, not even json: that would fix a version
# before Bundler could choose one. It waits for a test framework to be defined, and joins it then.

if ENV["KEYSTONE_RUN_JOURNALS"] && !defined?(KeystoneReporter)
  require_relative "keystone_reporter/journal"
  require_relative "keystone_reporter/lines"
  require_relative "keystone_reporter/minitest"
  require_relative "keystone_reporter/rspec"

  module KeystoneReporter
    NAME = Module.instance_method(:name) # some classes redefine their own

    WATCHER = TracePoint.new(:class) do |point|
      case NAME.bind(point.self).call
      when "Minitest" then point.self.singleton_class.prepend(MinitestHooks)
      when "RSpec::Core::Runner" then point.self.prepend(RSpecRunnerHooks)
      when "RSpec::Core::Reporter" then point.self.prepend(RSpecReporterHooks)
      when "SimpleCov" then Lines.give_way
      end
    end
    WATCHER.enable

    Lines.start
    pid = Process.pid
    # Registered first, so it runs last: after the tests, which minitest runs at exit.
    at_exit do
      Lines.save
      MinitestHooks.report_failed_load($!) if Process.pid == pid
    end
  end
end
